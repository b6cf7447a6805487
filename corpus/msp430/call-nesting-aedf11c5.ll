; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: crash
; summary: t56 (ADJCALLSTACKDOWN) is scheduled while the sequence of t5 (ADJCALLSTACKDOWN) is open. One of the two is a libcall (fminimuml).
; diagnostic: Bad machine code: FrameSetup is after another FrameSetup
; compiler: LLVM 22.1.0
; signature: msp430/call-nesting/nested-sequence/a library call [llvm.minimum on fp128]
; size: 5
; accepted: yes
; note: The library calls of an fp128 minimum are nested in each other's sequences

declare i32 @h0()
declare fp128 @llvm.minimum.f128(fp128, fp128)

define void @f(ptr %a0) {
b0:
  %v0 = call i32 @h0()
  %v1 = load fp128, ptr %a0, align 16
  %v2 = call fp128 @llvm.minimum.f128(fp128 zeroinitializer, fp128 %v1)
  store i32 %v0, ptr %a0, align 4
  %m1 = getelementptr i8, ptr %a0, i32 16
  store fp128 %v2, ptr %m1, align 16
  ret void
}
