; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -pre-RA-sched=fast -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: crash
; summary: ADJCALLSTACKDOWN64 in bb.0 starts a call sequence inside another. One of the two is a libcall (__powisf2).
; diagnostic: Bad machine code: FrameSetup is after another FrameSetup
; compiler: LLVM 22.1.0
; signature: x86/call-nesting/nested-sequence/a library call
; alias: x86/verifier/verifier/FrameSetup is after another FrameSetup | ADJCALLSTACKDOWN | After Instruction Selection
; size: 1
; accepted: yes
; note: With -pre-RA-sched=fast, one library call is scheduled inside another's sequence

declare half @llvm.powi.f16.i32(half, i32)

define half @f(i32 %a0) {
b0:
  %v0 = call half @llvm.powi.f16.i32(half zeroinitializer, i32 %a0)
  ret half %v0
}
