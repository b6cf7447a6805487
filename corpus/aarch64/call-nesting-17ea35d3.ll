; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: crash
; summary: ADJCALLSTACKDOWN in bb.1 starts a call sequence inside another. One of the two is a call to copy memory (memcpy).
; diagnostic: Bad machine code: FrameSetup is after another FrameSetup
; compiler: LLVM 22.1.0
; signature: aarch64/call-nesting/nested-sequence/a call to copy memory [byval] under GlobalISel
; size: 1
; accepted: yes
; note: Under GlobalISel, the memcpy of a large byval argument is nested inside its call's sequence

declare void @h(ptr byval([260 x i8]))

define void @f(ptr %a0) {
b0:
  call void @h(ptr byval([260 x i8]) %a0)
  ret void
}
