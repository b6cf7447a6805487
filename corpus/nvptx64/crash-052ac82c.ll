; RUN: llc -mtriple=nvptx64-nvidia-cuda -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LoadStoreVectorizer.cpp:908: std::vector<llvm::SmallVector<{anonymous}::ChainElem, 1> > {anonymous}::Vectorizer::splitChainByAlignment({anonymous}::Chain&): Assertion `(8 * SizeBytes) % VecElemBits == 0' failed.
; diagnostic: LoadStoreVectorizer.cpp:908: std::vector<llvm::SmallVector<{anonymous}::ChainElem, 1> > {anonymous}::Vectorizer::splitChainByAlignment({anonymous}::Chain&): Assertion `(8 * SizeBytes) % VecElemBits == 0' failed.
; compiler: LLVM 22.1.0
; signature: nvptx/crash/assertion/splitChainByAlignment | (8 * SizeBytes) % VecElemBits == 0 [call, getelementptr, load, ret on vector]
; size: 4
; accepted: yes
; note: The load vectorizer splits a chain of overlapping loads inside a lane

declare void @h0(<2 x i32>, i32, i32)

define void @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 66
  %v0 = load i32, ptr %m1, align 2
  %m2 = getelementptr i8, ptr %a0, i32 64
  %v1 = load <2 x i32>, ptr %m2, align 8
  %m3 = getelementptr i8, ptr %a0, i32 72
  %v2 = load i32, ptr %m3, align 4
  call void @h0(<2 x i32> %v1, i32 %v0, i32 %v2)
  ret void
}
