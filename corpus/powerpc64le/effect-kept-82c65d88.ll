; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The strict operation strict_fp_round lost its chain, and so t70 and t84 became one node (t128), although a call or asm between them may change the rounding mode or test the exception flags.
; compiler: LLVM 22.1.0
; signature: powerpc/effect-kept/merged/Selected strict operation
; proof: Optimized legalized: t70: f32,ch = strict_fp_round [ORD=2] t0, t69, TargetConstant:i64<0>
; proof: Optimized legalized: t112: ch = TokenFactor [ORD=2] t70:1, t72:1, t64:1, t66:1, t53:1, t55:1, t46:1, t49:1
; proof: Optimized legalized: t16: ch,glue = callseq_start [ORD=3] t112, TargetConstant:i64<32>, TargetConstant:i64<0>
; proof: Optimized legalized: t21: ch,glue = PPCISD::CALL_NOP_RM [ORD=3] t16, TargetGlobalAddress:i64<ptr @h0> 0, Register:i64 $x2, RegisterMask:Untyped
; proof: Optimized legalized: t22: ch,glue = callseq_end [ORD=3] t21, TargetConstant:i64<32>, TargetConstant:i64<0>, t21:1
; proof: Optimized legalized: t84: f32,ch = strict_fp_round [ORD=4] t22, t48, TargetConstant:i64<0>
; proof: Selected: t128: v4i32 = XVCVDPSP [ORD=2] t127
; size: 4
; accepted: yes
; note: Two strict vector fptruncs, on either side of a call, become one

declare <8 x float> @llvm.experimental.constrained.fptrunc.v8f32.v8f64(<8 x double>, metadata, metadata)
declare void @h0()

define <8 x float> @f(ptr %a0, <8 x double> %a1) strictfp {
b0:
  %v0 = call <8 x float> @llvm.experimental.constrained.fptrunc.v8f32.v8f64(<8 x double> %a1, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @h0() strictfp
  %v1 = call <8 x float> @llvm.experimental.constrained.fptrunc.v8f32.v8f64(<8 x double> %a1, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store <8 x float> %v0, ptr %a0, align 32
  ret <8 x float> %v1
}
