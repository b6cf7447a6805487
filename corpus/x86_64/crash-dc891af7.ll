; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mcpu=skylake-avx512 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: X86RegisterInfo.cpp:907: virtual bool llvm::X86RegisterInfo::eliminateFrameIndex(llvm::MachineBasicBlock::iterator, int, unsigned int, llvm::RegScavenger*) const: Assertion `BasePtr == FramePtr && "Expected the FP as base register"' failed.
; diagnostic: X86RegisterInfo.cpp:907: virtual bool llvm::X86RegisterInfo::eliminateFrameIndex(llvm::MachineBasicBlock::iterator, int, unsigned int, llvm::RegScavenger*) const: Assertion `BasePtr == FramePtr && "Expected the FP as base register"' failed.
; compiler: LLVM 22.1.0
; signature: x86/crash/assertion/eliminateFrameIndex | BasePtr == FramePtr && "Expected the FP as base register"
; size: 2
; accepted: yes
; note: A patch point in a realigned frame addresses its stack from the wrong base

declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)

define void @f(<2 x i64> %a0, float %a1, float %a2, float %a3, float %a4, float %a5, float %a6, <2 x i64> %a7, <4 x i64> %a8) {
b0:
  %v0 = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 133, i32 64, ptr null, i32 3, float zeroinitializer, float 0.25, float zeroinitializer, float zeroinitializer, float zeroinitializer, float zeroinitializer)
  %v1 = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 110, i32 64, ptr null, i32 8, float zeroinitializer, float -1.0, float zeroinitializer, float -1.0, float zeroinitializer, float 0.0, float zeroinitializer, float zeroinitializer, float zeroinitializer, float %a2)
  ret void
}
