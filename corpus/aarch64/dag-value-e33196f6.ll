; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O1 -mcpu=apple-m1 -relocation-model=pic -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Vector-legalized DAG makes the value copied to $d0 poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/became-poison/Vector-legalized [vselect]
; proof: input: %2 = <0x91b7584a, 0xcd613e30>, %0 = <0x1027c4d1, 0x1e2feb89>, %1 = <0xc2ce6f44, 0x78e51061>
; proof: expected: <0x1027c4d1, 0x1e2feb89> (Type-legalized)
; proof: actual: <poison, poison> (Vector-legalized)
; proof: rewrite: the legalization of vselect
; proof: Type-legalized: t15: v2i32 = sign_extend_inreg [ORD=1] t6, ValueType:ch:v2i1
; proof: Type-legalized: t9: v2i32 = vselect [ORD=3] t15, t8, t2
; proof: Vector-legalized: t21: v2i32 = AArch64ISD::VSHL [ORD=1] t6, TargetConstant:i32<31>
; proof: Vector-legalized: t22: v2i32 = AArch64ISD::VASHR [ORD=1] t21, TargetConstant:i32<31>
; proof: Vector-legalized: t26: v2i32 = and [ORD=3] t8, t22
; proof: Vector-legalized: t24: v2i32 = BUILD_VECTOR [ORD=3] Constant:i32<-1>, Constant:i32<-1>
; proof: Vector-legalized: t25: v2i32 = xor [ORD=3] t22, t24
; proof: Vector-legalized: t27: v2i32 = and [ORD=3] t2, t25
; proof: Vector-legalized: t28: v2i32 = or [ORD=3] t26, t27
; proof: No wrong code showed in it, or in 20 variants of it.
; size: 2
; accepted: yes
; note: A vector select is expanded into masks, which let the other operand's poison through

define <2 x i32> @f(<2 x i32> %a0, <2 x i32> %a1, <2 x i1> %a2) {
b0:
  %v0 = sub nuw <2 x i32> %a0, %a1
  %v1 = select <2 x i1> %a2, <2 x i32> %v0, <2 x i32> %a0
  ret <2 x i32> %v1
}
