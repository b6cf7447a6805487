; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -mattr=+simd128,+atomics,+bulk-memory,+tail-call -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Vector-legalized DAG lets undefined bits reach the memory at 0x10000000. The code is right only if selection happens to put the right bits there.
; compiler: LLVM 22.1.0
; signature: wasm/dag-value/became-undefined/Vector-legalized [rotl]
; proof: input: %0 = <0xf, 0x6baa, 0x6baa, 0x82e2, 0xeb11, 0x4da5, 1, 0xe443>, %1 = 0x10000000
; proof: expected: 07 80 ae a9 ae a9 8a 0b 23 d6 a9 b4 02 00 1f 22 (Optimized lowered)
; proof: actual: 07 80 ae ed ae ed ea cf 6b de e9 b6 7e 52 df 7f (Vector-legalized)
; proof: rewrite: the legalization of rotl
; proof: Optimized lowered: t3: v8i16 = rotl [ORD=2] t2, t2
; proof: Vector-legalized: t44: i32 = shl [ORD=2] t20, t43
; proof: Vector-legalized: t46: i32 = shl [ORD=2] t22, t45
; proof: Vector-legalized: t48: i32 = shl [ORD=2] t24, t47
; proof: Vector-legalized: t50: i32 = shl [ORD=2] t26, t49
; proof: Vector-legalized: t52: i32 = shl [ORD=2] t28, t51
; proof: Vector-legalized: t54: i32 = shl [ORD=2] t30, t53
; proof: Vector-legalized: t56: i32 = shl [ORD=2] t32, t55
; proof: Vector-legalized: t58: i32 = shl [ORD=2] t34, t57
; proof: Vector-legalized: t59: v8i16 = BUILD_VECTOR [ORD=2] t44, t46, t48, t50, t52, t54, t56, t58
; proof: Vector-legalized: t69: i32 = srl [ORD=2] t20, t68
; proof: Vector-legalized: t84: v8i16 = BUILD_VECTOR [ORD=2] t69, t71, t73, t75, t77, t79, t81, t83
; proof: Vector-legalized: t19: v8i16 = or [ORD=2] t59, t84
; proof: No wrong code showed in it, or in 20 variants of it. It was not run.
; size: 3
; accepted: yes
; note: An unrolled rotation of i16 lanes shifts their undefined upper bits down

declare <8 x i16> @llvm.fshl.v8i16(<8 x i16>, <8 x i16>, <8 x i16>)

define void @f(<8 x i16> %a0, ptr %a1) {
b0:
  br label %b1
b1:
  %v0 = call <8 x i16> @llvm.fshl.v8i16(<8 x i16> %a0, <8 x i16> %a0, <8 x i16> %a0)
  store <8 x i16> %v0, ptr %a1, align 16
  ret void
}
