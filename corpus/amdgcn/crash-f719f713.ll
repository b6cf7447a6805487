; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LoadStoreVectorizer.cpp:908: std::vector<llvm::SmallVector<{anonymous}::ChainElem, 1> > {anonymous}::Vectorizer::splitChainByAlignment({anonymous}::Chain&): Assertion `(8 * SizeBytes) % VecElemBits == 0' failed.
; diagnostic: LoadStoreVectorizer.cpp:908: std::vector<llvm::SmallVector<{anonymous}::ChainElem, 1> > {anonymous}::Vectorizer::splitChainByAlignment({anonymous}::Chain&): Assertion `(8 * SizeBytes) % VecElemBits == 0' failed.
; compiler: LLVM 22.1.0
; signature: amdgcn/crash/assertion/splitChainByAlignment | (8 * SizeBytes) % VecElemBits == 0
; size: 7
; accepted: yes
; note: The load vectoriser fails on misaligned loads that overlap

declare <2 x float> @llvm.maximum.v2f32(<2 x float>, <2 x float>)
declare <1 x float> @llvm.maximum.v1f32(<1 x float>, <1 x float>)

define <1 x float> @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 64
  %v0 = load <2 x float>, ptr %m1, align 8
  %m2 = getelementptr i8, ptr %a0, i32 68
  %v1 = load float, ptr %m2, align 4
  %v2 = insertelement <2 x float> zeroinitializer, float %v1, i32 0
  %v3 = call <2 x float> @llvm.maximum.v2f32(<2 x float> %v0, <2 x float> %v2)
  %v4 = shufflevector <2 x float> %v3, <2 x float> poison, <1 x i32> zeroinitializer
  %v5 = call <1 x float> @llvm.maximum.v1f32(<1 x float> %v4, <1 x float> zeroinitializer)
  %m3 = getelementptr i8, ptr %a0, i32 67
  %v6 = load <1 x float>, ptr %m3, align 1
  ret <1 x float> %v6
}
