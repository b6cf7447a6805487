; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs -debug-only=isel,isel-dump,pre-RA-sched -dag-dump-verbose < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGBuilder.cpp:11963: void llvm::SelectionDAGISel::LowerArguments(const llvm::Function&): Assertion `EVT(Ins[i].VT) == InVals[i].getValueType() && "LowerFormalArguments emitted a value with the wrong type!"' failed.
; diagnostic: SelectionDAGBuilder.cpp:11963: void llvm::SelectionDAGISel::LowerArguments(const llvm::Function&): Assertion `EVT(Ins[i].VT) == InVals[i].getValueType() && "LowerFormalArguments emitted a value with the wrong type!"' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/LowerArguments | EVT(Ins[i].VT) == InVals[i].getValueType() && "LowerFormalArguments emitted a value with the wrong type!"
; size: 0
; accepted: yes
; note: A vector argument with an odd lane count gets the wrong type (asserted only under -debug)

define void @f(<5 x float> %a0) {
b0:
  ret void
}
