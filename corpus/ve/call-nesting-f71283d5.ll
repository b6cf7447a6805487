; RUN: llc -mtriple=ve-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: crash
; summary: t25 (callseq_start) is chained inside the call sequence from t22 to t39, so no schedule can keep the two apart. One of the two is a stack allocation.
; diagnostic: Bad machine code: FrameSetup is after another FrameSetup
; compiler: LLVM 22.1.0
; signature: ve/call-nesting/nested-sequence/a stack allocation
; alias: ve/verifier/verifier/FrameSetup is after another FrameSetup | ADJCALLSTACKDOWN | After Instruction Selection
; size: 1
; accepted: yes
; note: A dynamic alloca nests one call sequence inside another

define void @f(i32 %a0) {
b0:
  %v0 = alloca [8 x i8], i32 %a0, align 16
  ret void
}
