; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -mattr=+d,+lsx,+lasx -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized legalized DAG makes the value copied to $r4 poison. The code may work today, but any later combine may make use of the poison. The combiner does it when it rewrites select into and, sra.
; compiler: LLVM 22.1.0
; signature: loongarch/dag-value/became-poison/Optimized legalized [select into and, sra]
; proof: input: %0 = 0xfffffff8000
; proof: expected: 0 (Legalized)
; proof: actual: poison (Optimized legalized)
; proof: rewrite: the combiner's visit 29, to t32: i64 = select t31, t24, Constant:i64<0>
; proof: - t32: i64 = select t31, t24, Constant:i64<0>
; proof: + t35: i64 = sra t22, Constant:i64<63>
; proof: + t36: i64 = and t35, t24
; proof: without: -debug-counter=dagcombine=0-28
; proof: Legalized: t32: i64 = select [ORD=2] t31, t24, Constant:i64<0>
; proof: Optimized legalized: t35: i64 = sra [ORD=2] t22, Constant:i64<63>
; proof: Optimized legalized: t36: i64 = and [ORD=2] t35, t24
; proof: No wrong code showed in it, or in 18 variants of it.
; size: 1
; accepted: yes
; note: A select of zero becomes a mask, which lets the other operand's poison through

define i128 @f(i128 %a0) {
b0:
  %v0 = shl i128 %a0, %a0
  ret i128 %v0
}
