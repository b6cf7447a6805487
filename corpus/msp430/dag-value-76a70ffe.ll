; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Type-legalized DAG makes the value copied to $r12b poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: msp430/dag-value/became-poison/Type-legalized [any_extend]
; proof: input: %0 = 0x9000, %1 = 0x2377
; proof: expected: 0b...???1 (Initial)
; proof: actual: poison (Type-legalized)
; proof: rewrite: the legalization of any_extend
; proof: Initial: t5: i32 = build_pair [ORD=1] t2, t4
; proof: Initial: t8: i1 = setcc samesign [ORD=2] t5, Constant:i32<0>, setne:ch
; proof: Initial: t9: i8 = any_extend [ORD=3] t8
; proof: Type-legalized: t18: i16 = or [ORD=2] t2, t4
; proof: Type-legalized: t16: i16 = setcc samesign [ORD=2] t18, Constant:i16<0>, setne:ch
; proof: Type-legalized: t17: i8 = truncate [ORD=2] t16
; proof: No wrong code showed in it, or in 19 variants of it. It was not run.
; size: 1
; accepted: yes
; note: The expansion of a wide compare with zero keeps samesign on the or of its halves

define i1 @f(i32 %a0) {
b0:
  %v0 = icmp samesign ne i32 %a0, 0
  ret i1 %v0
}
