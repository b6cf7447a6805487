; RUN: llc -mtriple=mipsel-unknown-linux-gnu -O2 -mcpu=mips32r2 -mattr=+dsp -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized vector-legalized DAG gets the value copied to $v0 wrong: 0xfffefffe in place of 0. The combiner does it when it rewrites select into xor.
; compiler: LLVM 22.1.0
; signature: mips/dag-value/wrong-value/Optimized vector-legalized [select into xor]
; proof: input: %0 = 0x19, %1 = 1, %2 = 1, %3 = 0
; proof: expected: 0 (Initial)
; proof: actual: 0xfffefffe (Optimized vector-legalized)
; proof: rewrite: the combiner's visit 57, to t92: i32 = select t94, Constant:i32<0>, Constant:i32<1>
; proof: - t92: i32 = select t94, Constant:i32<0>, Constant:i32<1>
; proof: + t95: i32 = xor t94, Constant:i32<1>
; proof: without: -debug-counter=dagcombine=0-56
; proof: Initial: t9: i1 = truncate [ORD=1] t2
; proof: Initial: t10: i1 = truncate [ORD=1] t4
; proof: Initial: t11: i1 = truncate [ORD=1] t6
; proof: Initial: t12: i1 = truncate [ORD=1] t8
; proof: Initial: t13: v4i1 = BUILD_VECTOR [ORD=1] t9, t10, t11, t12
; proof: Initial: t15: v4i16 = BUILD_VECTOR [ORD=2] Constant:i16<0>, Constant:i16<0>, Constant:i16<0>, Constant:i16<0>
; proof: Initial: t17: v4i16 = BUILD_VECTOR [ORD=2] Constant:i16<1>, Constant:i16<1>, Constant:i16<1>, Constant:i16<1>
; proof: Initial: t18: v4i16 = vselect [ORD=2] t13, t15, t17
; proof: Initial: t19: v2i32 = bitcast [ORD=3] t18
; proof: Initial: t21: i32 = extract_vector_elt [ORD=3] t19, Constant:i32<0>
; proof: Optimized vector-legalized: t78: i32 = sign_extend_inreg [ORD=2] t2, ValueType:ch:i1
; proof: Optimized vector-legalized: t82: i32 = and [ORD=2] t78, Constant:i32<65535>
; proof: Optimized vector-legalized: t98: i32 = xor [ORD=2] t82, Constant:i32<1>
; proof: Optimized vector-legalized: t83: i32 = sign_extend_inreg [ORD=2] t4, ValueType:ch:i1
; proof: Optimized vector-legalized: t86: i32 = and [ORD=2] t83, Constant:i32<65535>
; proof: Optimized vector-legalized: t97: i32 = xor [ORD=2] t86, Constant:i32<1>
; proof: Optimized vector-legalized: t72: v2i16 = BUILD_VECTOR [ORD=2] t98, t97
; proof: Optimized vector-legalized: t56: i32 = bitcast [ORD=3] t72
; evidence: input: distinct pointers: %a0 = <4 x i1> (0x1, 0x0, 0x1, 0x1)
; evidence: expected: <4 x i16> (0x0, 0x1, 0x0, 0x0)
; evidence: actual: <4 x i16> (0xfffe, 0x1, 0xfffe, 0xfffe)
; evidence: run by: qemu-mipsel
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With DSP, a select of 0 and 1 becomes an xor with 1, although its condition is 0 or -1

define <4 x i16> @f(<4 x i1> %a0) {
b0:
  %v0 = select <4 x i1> %a0, <4 x i16> zeroinitializer, <4 x i16> <i16 1, i16 1, i16 1, i16 1>
  ret <4 x i16> %v0
}
