; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: node-shape
; kind: latent
; summary: t17 (zero_extend) takes (i32, i32) and gives (i64), but zero_extend takes one value, and gives one.
; compiler: LLVM 22.1.0
; signature: powerpc/node-shape/wrong-signature/zero_extend
; proof: Optimized legalized: t17: i64 = zero_extend [ORD=2] t13, Constant:i32<64>
; proof: No wrong code showed in it, or in 88 variants of it.
; size: 3
; accepted: yes
; note: A combine builds zero_extend with two operands; the code is still right

declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)

define i32 @f(i32 %a0, i32 %a1) {
b0:
  %v0 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a0, i32 %a1)
  %v1 = extractvalue { i32, i1 } %v0, 1
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}
