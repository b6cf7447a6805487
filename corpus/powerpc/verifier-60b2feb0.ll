; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -relocation-model=pic -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects ADJCALLSTACKDOWN after PowerPC TLS Dynamic Call Fixup: Bad machine code: FrameSetup is after another FrameSetup. Each start of a call sequence must be followed by its own end, and here one is not.
; diagnostic: Bad machine code: FrameSetup is after another FrameSetup
; compiler: LLVM 22.1.0
; signature: powerpc/verifier/verifier/FrameSetup is after another FrameSetup | After PowerPC TLS Dynamic Call Fixup
; size: 2
; accepted: yes
; note: The look-up of a thread-local argument nests a call sequence inside its call's

@g0 = internal thread_local global [1024 x i8] zeroinitializer, align 64

declare void @h0(i1, <3 x i8>, ptr, <3 x i8>)

define void @f(i32 %a0) {
b0:
  %v0 = icmp sle i32 %a0, 0
  call void @h0(i1 %v0, <3 x i8> zeroinitializer, ptr @g0, <3 x i8> zeroinitializer)
  ret void
}
