; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The strict operation strict_lround lost its chain, and so t3 and t13 became one node (t17), although a call or asm between them may change the rounding mode or test the exception flags.
; compiler: LLVM 22.1.0
; signature: aarch64/effect-kept/merged/Selected strict operation
; proof: Optimized lowered: t3: i64,ch = strict_lround [ORD=2] t0, t2
; proof: Optimized lowered: t6: ch,glue = callseq_start [ORD=3] t3:1, TargetConstant:i64<0>, TargetConstant:i64<0>
; proof: Optimized lowered: t11: ch,glue = AArch64ISD::CALL [ORD=3] t6, TargetGlobalAddress:i64<ptr @grown> 0, RegisterMask:Untyped
; proof: Optimized lowered: t12: ch,glue = callseq_end [ORD=3] t11, TargetConstant:i64<0>, TargetConstant:i64<0>, t11:1
; proof: Optimized lowered: t13: i64,ch = strict_lround [ORD=4] t12, t2
; proof: Selected: t17: i64 = FCVTASUXSr [ORD=2] t2
; size: 3
; accepted: yes
; note: A strict lround loses its chain, so two of them become one

declare i64 @llvm.experimental.constrained.lround.i64.f32(float, metadata)
declare void @grown()

define i64 @f(float %a0) strictfp {
b0:
  %v0 = call i64 @llvm.experimental.constrained.lround.i64.f32(float %a0, metadata !"fpexcept.strict") strictfp
  call void @grown() strictfp
  %v1 = call i64 @llvm.experimental.constrained.lround.i64.f32(float %a0, metadata !"fpexcept.strict") strictfp
  ret i64 %v1
}
