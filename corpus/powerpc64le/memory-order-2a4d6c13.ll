; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: latent
; summary: The load of %a1 (t37) must come before the store to %a0 (t30), but no chain orders them: %a1 and %a0 may point to the same bytes.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Legalized chain taken by PPCISD::LD_SPLAT
; proof: Optimized type-legalized: t7: v4f32,ch = load<(load (s128) from %ir.a1)> [ORD=2] t0, t4, undef:i64
; proof: Optimized type-legalized: t30: ch = store<(store (s32) into %ir.a0, align 8), trunc to i32> [ORD=4] t7:1, Constant:i64<0>, t2, undef:i64
; proof: Legalized: t30: ch = store<(store (s32) into %ir.a0, align 8), trunc to i32> [ORD=4] t42:1, Constant:i64<0>, t2, undef:i64
; proof: Legalized: t37: v4i32,ch = load<(load (s128) from %ir.a1)> [ORD=2] t0, t4, undef:i64
; proof: No wrong code showed in it, or in 141 variants of it.
; size: 5
; accepted: yes
; note: A splat load takes the chain of a load that is still used

define void @f(ptr %a0, ptr %a1) {
b0:
  %v0 = load <4 x float>, ptr %a1, align 16
  %v1 = shufflevector <4 x float> %v0, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  store i32 0, ptr %a0, align 8
  store <4 x float> %v0, ptr %a1, align 16
  store <2 x float> %v1, ptr %a0, align 8
  ret void
}
