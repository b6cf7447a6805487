; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -mcpu=pwr7 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-order
; kind: latent
; summary: The intrinsic set_rounding (t20) must come before the strict operation strict_sint_to_fp (t16), but no chain orders them: one may change the floating-point environment that the other uses.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Legalized rechained PPCISD::STRICT_FCFIDS
; proof: Optimized lowered: t7: ch = set_rounding [ORD=3] t5:1, Constant:i32<2>
; proof: Optimized lowered: t8: f32,ch = strict_sint_to_fp [ORD=4] t7, t5
; proof: Legalized: t16: f32,ch = PPCISD::STRICT_FCFIDS [ORD=4] t14:1, t14
; proof: Legalized: t20: ch = MTFSB0 [ORD=3] TargetConstant:i32<31>, t18
; proof: No wrong code showed in it, or in 134 variants of it. It was not run.
; size: 4
; accepted: yes
; note: A strict sitofp of a loaded value takes the load's chain; calls between can vanish

declare void @llvm.set.rounding(i32)
declare float @llvm.experimental.constrained.sitofp.f32.i32(i32, metadata, metadata)
declare <4 x i32> @llvm.ppc.altivec.lvx(ptr)

define <4 x i32> @f(ptr %a0) strictfp {
b0:
  %v0 = load i32, ptr %a0, align 4
  call void @llvm.set.rounding(i32 2) strictfp
  %v1 = call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %v0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %v2 = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %a0) strictfp
  ret <4 x i32> %v2
}
