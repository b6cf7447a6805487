; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -mcpu=la664 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Unexpected ordering! It was in LoongArchTargetLowering::ReplaceNodeResults, called from DAGTypeLegalizer::CustomLowerNode, called from DAGTypeLegalizer::ExpandIntegerResult. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Unexpected ordering!
; compiler: LLVM 22.1.0
; signature: loongarch/crash/unreachable/LoongArchISelLowering.cpp | Unexpected ordering!
; size: 1
; accepted: yes
; note: An unordered 128-bit atomic load reaches unreachable code

define void @f(ptr %a0) {
b0:
  %v0 = load atomic i128, ptr %a0 unordered, align 16
  ret void
}
