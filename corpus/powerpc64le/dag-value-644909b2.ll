; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Vector-legalized DAG gets the value copied to $v2 wrong: <0x18000000000000000000000000000000> in place of <0x1800>.
; compiler: LLVM 22.1.0
; signature: powerpc/dag-value/wrong-value/Vector-legalized [llvm.fshl on vector, wide integer]
; proof: input: %0 = <0x18>
; proof: expected: <0x1800> (Type-legalized)
; proof: actual: <0x18000000000000000000000000000000> (Vector-legalized)
; proof: Type-legalized: t20: v2i64 = BUILD_VECTOR [ORD=2] Constant:i64<8>, Constant:i64<0>
; proof: Type-legalized: t21: v1i128 = bitcast [ORD=2] t20
; proof: Type-legalized: t22: v1i128 = rotl [ORD=2] t2, t21
; proof: Vector-legalized: t28: v16i8 = bitcast [ORD=1] t2
; proof: Vector-legalized: t29: v16i8 = vector_shuffle<1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,0> [ORD=2] t28, undef:v16i8
; proof: Vector-legalized: t30: v1i128 = bitcast [ORD=2] t29
; evidence: input: distinct pointers: %a0 = <2 x i128> (0xe3e70682c2094cac629f6fbed82c07cd, 0xf728b4fa42485e3a0a5d2f346baa9455)
; evidence: expected: <2 x i128> (0xe70682c2094cac629f6fbed82c07cde3, 0x28b4fa42485e3a0a5d2f346baa9455f7)
; evidence: actual: <2 x i128> (0xcde3e70682c2094cac629f6fbed82c07, 0x55f728b4fa42485e3a0a5d2f346baa94)
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On little-endian, a rotation of <2 x i128> by whole bytes goes the wrong way

declare <2 x i128> @llvm.fshl.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)

define <2 x i128> @f(<2 x i128> %a0) {
b0:
  %v0 = call <2 x i128> @llvm.fshl.v2i128(<2 x i128> %a0, <2 x i128> %a0, <2 x i128> <i128 8, i128 8>)
  ret <2 x i128> %v0
}
