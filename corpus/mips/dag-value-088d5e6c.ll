; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r2 -mattr=+micromips -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Type-legalized DAG makes the address that t27 reads poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: mips/dag-value/became-poison/Type-legalized [extract_vector_elt]
; proof: input: %0 = 0x1984
; proof: expected: no access (Initial)
; proof: actual: poison (Type-legalized)
; proof: rewrite: the legalization of extract_vector_elt
; proof: Initial: t5: v6i32 = BUILD_VECTOR [ORD=3] Constant:i32<0>, Constant:i32<0>, Constant:i32<0>, Constant:i32<0>, Constant:i32<0>, Constant:i32<0>
; proof: Initial: t6: i32 = extract_vector_elt [ORD=3] t5, t3
; proof: Type-legalized: t23: i32 = and [ORD=2] t3, Constant:i32<7>
; proof: Type-legalized: t25: i32 = mul [ORD=2] t23, Constant:i32<4>
; proof: Type-legalized: t26: i32 = add [ORD=2] FrameIndex:i32<0>, t25
; proof: Type-legalized: t27: i32,ch = load<(load (s32))> [ORD=3] t32, t26, undef:i32
; proof: No wrong code showed in it, or in 5 variants of it. It was not run.
; size: 2
; accepted: yes
; note: An extractelement through the stack makes an address of an index that may be poison

define i32 @f(i32 %a0) {
b0:
  %v0 = lshr i32 %a0, %a0
  %v1 = extractelement <6 x i32> zeroinitializer, i32 %v0
  ret i32 %v1
}
