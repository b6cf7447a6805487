; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: crash
; summary: t12 (callseq_start) is chained inside the call sequence from t6 to t27, so no schedule can keep the two apart. One of the two is a call to copy memory (memcpy).
; diagnostic: Bad machine code: FrameSetup is after another FrameSetup
; compiler: LLVM 22.1.0
; signature: aarch64/call-nesting/nested-sequence/a call to copy memory
; alias: aarch64/verifier/verifier/FrameSetup is after another FrameSetup | ADJCALLSTACKDOWN | After Instruction Selection
; size: 1
; accepted: yes
; note: The memcpy of a large byval argument is nested inside its call's sequence https://github.com/llvm/llvm-project/issues/62137

declare void @h2(ptr byval([248 x i16]))

define void @f(ptr %a0) {
b0:
  call void @h2(ptr byval([248 x i16]) %a0)
  ret void
}
