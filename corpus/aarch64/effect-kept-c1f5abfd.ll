; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; summary: The strict operation strict_lround lost its chain, and so t3 and t6 became one node (t22), although a call or asm between them may change the rounding mode or test the exception flags.
; compiler: LLVM 22.1.0
; signature: aarch64/effect-kept/merged/Selected strict operation
; size: 3
; accepted: yes
; note: A strict lround loses its chain, so two of them become one

declare i64 @llvm.experimental.constrained.lround.i64.f32(float, metadata)
declare void @llvm.set.rounding(i32)

define i64 @f(float %a0) strictfp {
b0:
  %v0 = call i64 @llvm.experimental.constrained.lround.i64.f32(float %a0, metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 2) strictfp
  %v1 = call i64 @llvm.experimental.constrained.lround.i64.f32(float %a0, metadata !"fpexcept.strict") strictfp
  ret i64 %v1
}
