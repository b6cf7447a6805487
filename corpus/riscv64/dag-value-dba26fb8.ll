; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v,+zvfh,+zfh,+zvbb,+zba,+zbb,+zbs -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized lowered DAG lets undefined bits reach the value copied to $x10. The code is right only if selection happens to put the right bits there. The combiner does it when it rewrites setcc into setcc, vp_reduce_or, vp_setcc.
; compiler: LLVM 22.1.0
; signature: riscv/dag-value/became-undefined/Optimized lowered [setcc into setcc, vp_reduce_or, vp_setcc]
; proof: input: %0 = 0x10100000, [0x10100000] = 0
; proof: expected: 0b...???1 (Initial)
; proof: actual: 0x2f119e49549fd008 (Optimized lowered)
; proof: rewrite: the combiner's visit 4, to t8: i1 = setcc t5, Constant:i128<0>, seteq:ch
; proof: - t8: i1 = setcc t5, Constant:i128<0>, seteq:ch
; proof: + t15: v16i8 = bitcast t5
; proof: + t16: v16i8 = bitcast Constant:i128<0>
; proof: + t18: v16i1 = BUILD_VECTOR Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>
; proof: + t21: v16i1 = vp_setcc t15, t16, setne:ch, t18, Constant:i64<16>
; proof: + t23: i64 = vp_reduce_or Constant:i64<0>, t21, t18, Constant:i64<16>
; proof: + t24: i1 = setcc t23, Constant:i64<0>, seteq:ch
; proof: without: -debug-counter=dagcombine=0-3
; proof: Initial: t5: i128,ch = load<(load (s128) from %ir.a0)> [ORD=2] t0, t2, undef:i64
; proof: Initial: t8: i1 = setcc [ORD=3] t5, Constant:i128<0>, seteq:ch
; proof: Optimized lowered: t25: v16i8,ch = load<(load (s128) from %ir.a0)> [ORD=2] t0, t2, undef:i64
; proof: Optimized lowered: t16: v16i8 = bitcast Constant:i128<0>
; proof: Optimized lowered: t18: v16i1 = BUILD_VECTOR [ORD=3] Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>, Constant:i64<1>
; proof: Optimized lowered: t21: v16i1 = vp_setcc [ORD=3] t25, t16, setne:ch, t18, Constant:i64<16>
; proof: Optimized lowered: t23: i64 = vp_reduce_or [ORD=3] Constant:i64<0>, t21, t18, Constant:i64<16>
; proof: Optimized lowered: t24: i1 = setcc [ORD=3] t23, Constant:i64<0>, seteq:ch
; proof: No wrong code showed in it, or in 19 variants of it.
; size: 2
; accepted: yes
; note: A wide compare becomes a reduction of i1 lanes whose undefined upper bits are then tested

define i1 @f(ptr %a0) {
b0:
  %v0 = load i128, ptr %a0, align 16
  %v1 = icmp eq i128 %v0, 0
  ret i1 %v1
}
