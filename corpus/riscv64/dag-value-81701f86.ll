; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized lowered DAG makes the address that t24 writes poison. The code may work today, but any later combine may make use of the poison. The combiner does it when it rewrites store into add, and, mul, store.
; compiler: LLVM 22.1.0
; signature: riscv/dag-value/became-poison/Optimized lowered [store into add, and, mul, store]
; proof: input: %0 = 0x10100000, [0x10100040] = <0xbfe1e2fe414c343c, 0x404612e7a6cecc1b>, %1 = 0x741c7a87ce42c82
; proof: expected: one of 0x10100040 (Initial)
; proof: actual: poison (Optimized lowered)
; proof: rewrite: the combiner's visit 1, to t15: ch = store<(store (s128) into %ir.m2)> t11:1, t14, t8, undef:i64
; proof: - t14: v2f64 = insert_vector_elt t11, ConstantFP:f64<0.000000e+00>, t13
; proof: - t15: ch = store<(store (s128) into %ir.m2)> t11:1, t14, t8, undef:i64
; proof: + t18: i64 = and t13, Constant:i64<1>
; proof: + t20: i64 = mul t18, Constant:i64<8>
; proof: + t21: i64 = add nuw t8, t20
; proof: + t22: ch = store<(store (s64), align 16)> t11:1, ConstantFP:f64<0.000000e+00>, t21, undef:i64
; proof: without: -debug-counter=dagcombine=0
; proof: Initial: t8: i64 = add [ORD=4] t2, Constant:i64<64>
; proof: Optimized lowered: t25: i64 = srl [ORD=2] t4, t4
; proof: Optimized lowered: t18: i64 = and [ORD=6] t25, Constant:i64<1>
; proof: Optimized lowered: t27: i64 = shl [ORD=6] t18, Constant:i64<3>
; proof: Optimized lowered: t21: i64 = add [ORD=6] t8, t27
; proof: No wrong code showed in it, or in 20 variants of it.
; size: 5
; accepted: yes
; note: A store of a vector with one lane inserted becomes a store at an index that may be poison

define void @f(ptr %a0, i64 %a1) {
b0:
  %v0 = ashr i64 %a1, %a1
  %v1 = trunc i64 %v0 to i32
  %m1 = getelementptr i8, ptr %a0, i32 64
  %v2 = load <2 x double>, ptr %m1, align 16
  %v3 = insertelement <2 x double> %v2, double zeroinitializer, i32 %v1
  %m2 = getelementptr i8, ptr %a0, i32 64
  store <2 x double> %v3, ptr %m2, align 16
  ret void
}
