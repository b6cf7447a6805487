; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mattr=+avx512f -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized lowered DAG gets the value copied to $ymm0 wrong: <0x5a, 0x18, 0xffffc7fe, 0x10, 0x1070, 0x100e, 0x4025, 0xffff800c> in place of <0x5a, 0x18, 0x10, 0xffffc7fe, 0x100e, 0x1070, 0xffff800c, 0x4025>. The combiner does it when it rewrites add into X86ISD::VPMADDWD.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/wrong-value/Optimized lowered [add into X86ISD::VPMADDWD]
; proof: input: %0 = <0x4e, 0xc, 0xc, 0xc, 0xfffe, 0xc800, 0xf, 1, 0xfe4, 0x8c, 0xc, 0x1002, 4, 0x4021, 0x8001, 0xb>
; proof: expected: <0x5a, 0x18, 0x10, 0xffffc7fe, 0x100e, 0x1070, 0xffff800c, 0x4025> (Initial)
; proof: actual: <0x5a, 0x18, 0xffffc7fe, 0x10, 0x1070, 0x100e, 0x4025, 0xffff800c> (Optimized lowered)
; proof: rewrite: the combiner's visit 4, to t40: v8i32 = add t21, t38
; proof: - t31: i32 = extract_vector_elt t3, Constant:i64<10>
; proof: - t33: i32 = extract_vector_elt t3, Constant:i64<9>
; proof: - t35: i32 = extract_vector_elt t3, Constant:i64<14>
; proof: - t37: i32 = extract_vector_elt t3, Constant:i64<13>
; proof: - t38: v8i32 = BUILD_VECTOR t23, t25, t27, t29, t31, t33, t35, t37
; proof: - t40: v8i32 = add t21, t38
; proof: + t47: v16i16 = BUILD_VECTOR Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>
; proof: + t48: v8i32 = X86ISD::VPMADDWD t2, t47
; proof: without: -debug-counter=dagcombine=0-3
; proof: Initial: t6: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<0>
; proof: Initial: t8: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<2>
; proof: Initial: t10: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<7>
; proof: Initial: t12: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<4>
; proof: Initial: t14: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<11>
; proof: Initial: t16: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<8>
; proof: Initial: t18: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<15>
; proof: Initial: t20: i32 = extract_vector_elt [ORD=3] t3, Constant:i64<12>
; proof: Initial: t21: v8i32 = BUILD_VECTOR [ORD=3] t6, t8, t10, t12, t14, t16, t18, t20
; proof: Initial: t23: i32 = extract_vector_elt [ORD=4] t3, Constant:i64<1>
; proof: Initial: t38: v8i32 = BUILD_VECTOR [ORD=4] t23, t25, t27, t29, t31, t33, t35, t37
; proof: Initial: t40: v8i32 = add [ORD=5] t21, t38
; proof: Optimized lowered: t47: v16i16 = BUILD_VECTOR [ORD=5] Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>
; proof: Optimized lowered: t48: v8i32 = X86ISD::VPMADDWD [ORD=5] t2, t47
; evidence: input: distinct pointers: %a0 = <16 x i16> (0xd82c, 0x629f, 0xc209, 0xe3e7, 0x6baa, 0xa5d, 0x4248, 0xf728, 0x82e2, 0x7c65, 0x67a9, 0xeb11, 0xc8a7, 0xd471, 0x4da5, 0xf7c1)
; evidence: expected: <8 x i32> (0x3acb, 0xffffa5f0, 0x3970, 0x7607, 0x52ba, 0xffffff47, 0x4566, 0xffff9d18)
; evidence: actual: <8 x i32> (0x3acb, 0xffffa5f0, 0x7607, 0x3970, 0xffffff47, 0x52ba, 0xffff9d18, 0x4566)
; evidence: run by: qemu-x86_64
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 4
; accepted: yes
; note: A sum of even and odd lanes becomes VPMADDWD although its pairs are out of order

define <8 x i32> @jumbled_indices8(<16 x i16> %a0) {
b0:
  %v0 = sext <16 x i16> %a0 to <16 x i32>
  %v1 = shufflevector <16 x i32> %v0, <16 x i32> undef, <8 x i32> <i32 0, i32 2, i32 7, i32 4, i32 11, i32 8, i32 15, i32 12>
  %v2 = shufflevector <16 x i32> %v0, <16 x i32> undef, <8 x i32> <i32 1, i32 3, i32 6, i32 5, i32 10, i32 9, i32 14, i32 13>
  %v3 = add <8 x i32> %v1, %v2
  ret <8 x i32> %v3
}
