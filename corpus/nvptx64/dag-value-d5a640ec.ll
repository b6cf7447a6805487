; RUN: llc -mtriple=nvptx64-nvidia-cuda -O3 -mcpu=sm_90 -mattr=+ptx83 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Legalized DAG makes the value copied to %20 poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: nvptx/dag-value/became-poison/Legalized [srl_parts]
; proof: input: %0 = 0x19, %1 = 1, %22 = 0
; proof: expected: 0x19 (Type-legalized)
; proof: actual: poison (Legalized)
; proof: rewrite: the legalization of srl_parts
; proof: Type-legalized: t34: i64,i64 = srl_parts [ORD=2] t2, t4, t33
; proof: Legalized: t43: i1 = setcc [ORD=2] t33, Constant:i32<64>, setge:ch
; proof: Legalized: t38: i32 = sub [ORD=2] t33, Constant:i32<64>
; proof: Legalized: t41: i64 = srl [ORD=2] t4, t38
; proof: Legalized: t37: i64 = srl [ORD=2] t2, t33
; proof: Legalized: t36: i32 = sub [ORD=2] Constant:i32<64>, t33
; proof: Legalized: t39: i64 = shl [ORD=2] t4, t36
; proof: Legalized: t40: i64 = or [ORD=2] t37, t39
; proof: Legalized: t45: i64 = select [ORD=2] t43, t41, t40
; proof: No wrong code showed in it, or in 17 variants of it. It was not run.
; size: 1
; accepted: yes
; note: A 128-bit shift by zero is lowered with a shift by the whole width

define void @f(i128 %a0) {
b0:
  %v0 = urem i128 %a0, 3
  ret void
}
