; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SmallVector.h:297: T& llvm::SmallVectorTemplateCommon<T, <template-parameter-1-2> >::operator[](llvm::SmallVectorTemplateCommon<T, <template-parameter-1-2> >::size_type) [with T = llvm::SDValue; <template-parameter-1-2> = void; llvm::SmallVectorTemplateCommon<T, <te...
; diagnostic: SmallVector.h:297: T& llvm::SmallVectorTemplateCommon<T, <template-parameter-1-2> >::operator[](llvm::SmallVectorTemplateCommon<T, <template-parameter-1-2> >::size_type) [with T = llvm::SDValue; <template-parameter-1-2> = void; llvm::SmallVectorTemplateCommon<T, <template-parameter-1-2> >::reference...
; compiler: LLVM 22.1.0
; signature: loongarch/crash/assertion/operator | idx < size() | LoongArchTargetLowering::isEligibleForTailCallOptimization | LoongArchTargetLowering::LowerCall | TargetLowering::LowerCallTo
; size: 1
; accepted: yes
; note: A musttail call indexes past its incoming byval arguments https://github.com/llvm/llvm-project/pull/188006

declare void @h0(ptr, ptr byval([1 x i8]))

define void @f(ptr %a0, ptr byval([1 x i8]) %a1) {
b0:
  musttail call void @h0(ptr %a0, ptr byval([1 x i8]) %a1)
  ret void
}
