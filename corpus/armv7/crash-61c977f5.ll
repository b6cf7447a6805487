; RUN: llc -mtriple=armv7-unknown-linux-gnueabihf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: ARMISelLowering.cpp:21553: virtual bool llvm::ARMTargetLowering::lowerInterleavedStore(llvm::Instruction*, llvm::Value*, llvm::ShuffleVectorInst*, unsigned int, const llvm::APInt&) const: Assertion `isTypeLegal(EVT::getEVT(SubVecTy)) && "Illegal vstN vector type!"' ...
; diagnostic: ARMISelLowering.cpp:21553: virtual bool llvm::ARMTargetLowering::lowerInterleavedStore(llvm::Instruction*, llvm::Value*, llvm::ShuffleVectorInst*, unsigned int, const llvm::APInt&) const: Assertion `isTypeLegal(EVT::getEVT(SubVecTy)) && "Illegal vstN vector type!"' failed.
; compiler: LLVM 22.1.0
; signature: arm/crash/assertion/lowerInterleavedStore | isTypeLegal(EVT::getEVT(SubVecTy)) && "Illegal vstN vector type!"
; size: 2
; accepted: yes
; note: An interleaved store of bfloat is lowered with an illegal vector type

define void @f(ptr %a0) {
b0:
  %v0 = shufflevector <8 x bfloat> zeroinitializer, <8 x bfloat> <bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0, bfloat 0.0>, <8 x i32> <i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <8 x bfloat> %v0, ptr %a0, align 16
  ret void
}
