; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Unhandled argument type! It was in PPCTargetLowering::LowerFormalArguments_64SVR4, called from SelectionDAGISel::LowerArguments, called from SelectionDAGISel::SelectAllBasicBlocks.
; diagnostic: Unhandled argument type!
; compiler: LLVM 22.1.0
; signature: powerpc/crash/unreachable/PPCISelLowering.cpp | Unhandled argument type! [ret on vector]
; size: 0
; accepted: yes
; note: An MMA accumulator as an argument reaches unreachable code

define void @f(<512 x i1> %a0) {
b0:
  ret void
}
