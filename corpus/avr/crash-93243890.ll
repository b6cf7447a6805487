; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Expected a constant shift amount! It was in AVRTargetLowering::LowerShifts, called from AVRTargetLowering::ReplaceNodeResults, called from DAGTypeLegalizer::CustomLowerNode. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Expected a constant shift amount!
; compiler: LLVM 22.1.0
; signature: avr/crash/fatal/Expected a constant shift amount! [and, llvm.ushl.sat]
; size: 2
; accepted: yes
; note: A variable ushl.sat of i48 leaves a 32-bit shift that only takes a constant amount

declare i48 @llvm.ushl.sat.i48(i48, i48)

define i48 @f(i48 %a0) {
b0:
  %v0 = and i48 %a0, 1
  %v1 = call addrspace(1) i48 @llvm.ushl.sat.i48(i48 %a0, i48 %v0)
  ret i48 %v1
}
