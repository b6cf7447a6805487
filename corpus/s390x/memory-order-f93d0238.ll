; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: latent
; summary: The load of %a0 (t11) must come before the store to %a0 (t20), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: s390x/order/unordered/Legalized chain taken by load
; proof: Optimized type-legalized: t11: f32,ch = load<(load (s32) from %ir.a0)> [ORD=2] t0, t2, undef:i64
; proof: Optimized type-legalized: t20: ch = store<(store (s64) into %ir.a0, align 16)> [ORD=4] t11:1, t37, t2, undef:i64
; proof: Optimized type-legalized: t46: ch = store<(store (s32) into %ir.a0 + 8, align 8, basealign 16)> [ORD=4] t0, t11, t22, undef:i64
; proof: Legalized: t20: ch = store<(store (s64) into %ir.a0, align 16)> [ORD=4] t49:1, t37, t2, undef:i64
; proof: Legalized: t11: f32,ch = load<(load (s32) from %ir.a0)> [ORD=2] t0, t2, undef:i64
; proof: No wrong code showed in it, or in 126 variants of it.
; size: 3
; accepted: yes
; note: A bitcast of a load takes the chain of a load that is still used

define void @f(ptr %a0) {
b0:
  %v0 = load <1 x float>, ptr %a0, align 4
  %v1 = shufflevector <1 x float> %v0, <1 x float> zeroinitializer, <3 x i32> <i32 0, i32 1, i32 0>
  store <3 x float> %v1, ptr %a0, align 16
  ret void
}
