; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -mattr=+d -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized lowered DAG lets undefined bits reach the value copied to $r4. The code is right only if selection happens to put the right bits there. The combiner does it when it rewrites extract_vector_elt into extract_vector_elt, udiv.
; compiler: LLVM 22.1.0
; signature: loongarch/dag-value/became-undefined/Optimized lowered [extract_vector_elt into extract_vector_elt, udiv]
; proof: input: %0 = 0x10000000, [0x10000000] = <0x80>
; proof: expected: 0x????????0000000c (Initial)
; proof: actual: 0x126346b1e6666673 (Optimized lowered)
; proof: rewrite: the combiner's visit 3, to t9: i64 = extract_vector_elt t8, Constant:i64<0>
; proof: - t7: v1i32 = BUILD_VECTOR Constant:i32<10>
; proof: - t8: v1i32 = udiv t5, t7
; proof: - t9: i64 = extract_vector_elt t8, Constant:i64<0>
; proof: + t13: i64 = extract_vector_elt t5, Constant:i64<0>
; proof: + t15: i64 = udiv t13, Constant:i64<10>
; proof: without: -debug-counter=dagcombine=0-2
; proof: Initial: t7: v1i32 = BUILD_VECTOR [ORD=3] Constant:i32<10>
; proof: Initial: t8: v1i32 = udiv [ORD=3] t5, t7
; proof: Initial: t9: i64 = extract_vector_elt [ORD=4] t8, Constant:i64<0>
; proof: Optimized lowered: t13: i64 = extract_vector_elt [ORD=4] t5, Constant:i64<0>
; proof: Optimized lowered: t18: i64 = mulhu [ORD=4] t13, Constant:i64<-3689348814741910323>
; proof: Optimized lowered: t19: i64 = srl [ORD=4] t18, Constant:i64<3>
; evidence: input: overlapping pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds 9e 82 4a bc
; evidence: expected: <1 x i32> 0x12d44043
; evidence: actual: <1 x i32> 0x92d44043
; evidence: run by: qemu-loongarch64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: A udiv of a loaded <1 x i32> becomes a 64-bit one, whose operand is not extended
; duplicate-of: loongarch64/execution-dedd746c.ll

define <1 x i32> @f(ptr %a0) {
b0:
  %v0 = load <1 x i32>, ptr %a0, align 4
  %v1 = udiv <1 x i32> %v0, <i32 10>
  ret <1 x i32> %v1
}
