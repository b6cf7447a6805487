; RUN: llc -mtriple=x86_64-pc-windows-msvc -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler died: Crashed. It died while building the DAG. It does not die without `musttail call void @h0(ptr byval([1 x i16]) %a0)`. It was in X86TargetLowering::LowerCall, called from TargetLowering::LowerCallTo, called from SelectionDAGBuilder::lowerInvokable.
; diagnostic: Crashed
; compiler: LLVM 22.1.0
; signature: x86/crash/signal/X86TargetLowering::LowerCall | TargetLowering::LowerCallTo | SelectionDAGBuilder::lowerInvokable
; size: 1
; accepted: yes
; note: On Windows, a musttail call with a byval argument segfaults

declare void @h0(ptr byval([1 x i16]))

define void @f(ptr byval([1 x i16]) %a0) {
b0:
  musttail call void @h0(ptr byval([1 x i16]) %a0)
  ret void
}
