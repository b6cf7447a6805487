; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Legalized DAG makes the value copied to $al poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/became-poison/Legalized [or, select]
; proof: input: [the fixed stack objects + 8] = 0xff, [the fixed stack objects] = 0x61, %0 = 0x1e2feb89
; proof: expected: 0xff (Type-legalized)
; proof: actual: poison (Legalized)
; proof: Type-legalized: t22: i8 = select [ORD=3] t29, Constant:i8<-1>, t20
; proof: Legalized: t31: i8,i32 = X86ISD::SUB [ORD=3] Constant:i8<0>, t29
; proof: Legalized: t33: i8 = X86ISD::SETCC_CARRY [ORD=3] TargetConstant:i8<2>, t31:1
; proof: Legalized: t34: i8 = or [ORD=3] t33, t20
; proof: No wrong code showed in it, or in 20 variants of it.
; size: 2
; accepted: yes
; note: A select of all ones becomes an or, which lets the other operand's poison through

define i8 @f(i8 %a0, ptr %a1, i256 %a2, i8 %a3, i1 %a4) {
b0:
  %v0 = or disjoint i8 %a3, %a0
  %v1 = select i1 %a4, i8 -1, i8 %v0
  ret i8 %v1
}
