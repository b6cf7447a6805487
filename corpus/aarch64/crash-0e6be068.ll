; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler died: Crashed. It died while building the DAG. It was in AArch64TargetLowering::LowerFormalArguments, called from SelectionDAGISel::LowerArguments, called from SelectionDAGISel::SelectAllBasicBlocks.
; diagnostic: Crashed
; compiler: LLVM 22.1.0
; signature: aarch64/crash/signal/AArch64TargetLowering::LowerFormalArguments | SelectionDAGISel::LowerArguments | SelectionDAGISel::SelectAllBasicBlocks [byval, preserve_nonecc]
; size: 0
; accepted: yes
; note: A preserve_nonecc function with a byval parameter segfaults

define preserve_nonecc void @f(ptr byval([1 x i8]) %a0) {
b0:
  ret void
}
