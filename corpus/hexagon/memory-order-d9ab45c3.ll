; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: latent
; summary: The load of %a0 (t19) must come before the call of @h0 (t13), but no chain orders them: no access may cross the call of @h0.
; compiler: LLVM 22.1.0
; signature: hexagon/order/unordered/Legalized rebuilt
; proof: Optimized lowered: t5: v4i1,ch = load<(load (s8) from %ir.a0)> [ORD=2] t0, t2, undef:i32
; proof: Optimized lowered: t11: ch,glue = callseq_start [ORD=3] t5:1, TargetConstant:i32<0>, TargetConstant:i32<0>
; proof: Optimized lowered: t13: ch,glue = HexagonISD::CALL [ORD=3] t11, TargetGlobalAddress:i32<ptr @h0> 0, RegisterMask:Untyped, t11:1
; proof: Legalized: t13: ch,glue = HexagonISD::CALL [ORD=3] t11, TargetGlobalAddress:i32<ptr @h0> 0, RegisterMask:Untyped, t11:1
; proof: Legalized: t19: i32,ch = load<(load (s8) from %ir.a0), zext from i8> [ORD=2] t0, t2, undef:i32
; proof: No wrong code showed in it, or in 119 variants of it. It was not run.
; size: 3
; accepted: yes
; note: A load of a vector of i1 loses its chain and can move past a call

declare void @h0()

define void @f(ptr %a0) {
b0:
  %v0 = load <4 x i1>, ptr %a0, align 1
  call void @h0()
  store <4 x i1> %v0, ptr %a0, align 1
  ret void
}
