; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mattr=+avx2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Vector-legalized DAG makes the value copied to $xmm0 poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/became-poison/Vector-legalized [rotl]
; proof: input: %0 = <1, 3, 0, 0x7fffffff>
; proof: expected: <2, 0x18, 0, 0xbfffffff> (Initial)
; proof: actual: <2, 0x18, poison, 0xbfffffff> (Vector-legalized)
; proof: rewrite: the legalization of rotl
; proof: Initial: t3: v4i32 = rotl [ORD=2] t2, t2
; proof: Vector-legalized: t11: v4i32 = BUILD_VECTOR [ORD=2] Constant:i32<31>, Constant:i32<31>, Constant:i32<31>, Constant:i32<31>
; proof: Vector-legalized: t12: v4i32 = and [ORD=2] t2, t11
; proof: Vector-legalized: t16: v4i32 = shl [ORD=2] t2, t12
; proof: Vector-legalized: t14: v4i32 = BUILD_VECTOR [ORD=2] Constant:i32<32>, Constant:i32<32>, Constant:i32<32>, Constant:i32<32>
; proof: Vector-legalized: t15: v4i32 = sub [ORD=2] t14, t12
; proof: Vector-legalized: t17: v4i32 = srl [ORD=2] t2, t15
; proof: Vector-legalized: t18: v4i32 = or [ORD=2] t16, t17
; proof: No wrong code showed in it, or in 18 variants of it.
; size: 1
; accepted: yes
; note: A vector rotation by zero is lowered with a shift by the whole width

declare <4 x i32> @llvm.fshl.v4i32(<4 x i32>, <4 x i32>, <4 x i32>)

define <4 x i32> @rotl_v4i32(<4 x i32> %a0) {
b0:
  %v0 = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %a0, <4 x i32> %a0, <4 x i32> %a0)
  ret <4 x i32> %v0
}
