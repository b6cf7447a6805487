; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs -debug-only=isel,isel-dump,pre-RA-sched -dag-dump-verbose < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGBuilder.cpp:11963: void llvm::SelectionDAGISel::LowerArguments(const llvm::Function&): Assertion `EVT(Ins[i].VT) == InVals[i].getValueType() && "LowerFormalArguments emitted a value with the wrong type!"' failed.
; diagnostic: SelectionDAGBuilder.cpp:11963: void llvm::SelectionDAGISel::LowerArguments(const llvm::Function&): Assertion `EVT(Ins[i].VT) == InVals[i].getValueType() && "LowerFormalArguments emitted a value with the wrong type!"' failed.
; compiler: LLVM 22.1.0
; signature: msp430/crash/assertion/LowerArguments | EVT(Ins[i].VT) == InVals[i].getValueType() && "LowerFormalArguments emitted a value with the wrong type!"
; size: 0
; accepted: yes
; note: An i8 argument on the stack gets the wrong type (asserted only under -debug)

define void @f(ptr %a0, i8 %a1, i32 %a2, i8 %a3) {
b0:
  ret void
}
