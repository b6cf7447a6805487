; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -mcpu=atom -relocation-model=pic -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Type-legalized DAG lets undefined bits reach the value copied to $eax. The code is right only if selection happens to put the right bits there.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/became-undefined/Type-legalized [extract_element]
; proof: input: [the fixed stack objects] = 0x4100001984, [the fixed stack objects + 8] = 0x41
; proof: expected: 0x13 (Optimized lowered)
; proof: actual: 0x2c (Type-legalized)
; proof: rewrite: the legalization of extract_element
; proof: Optimized lowered: t40: i96,ch = load<(load (s64) from %fixed-stack.2, align 16), zext from i64> [ORD=1] t0, FrameIndex:i32<-1>, undef:i32
; proof: Optimized lowered: t9: i96 = any_extend [ORD=1] t7
; proof: Optimized lowered: t11: i96 = shl [ORD=1] t9, Constant:i8<64>
; proof: Optimized lowered: t13: i96 = or [ORD=1] t40, t11
; proof: Optimized lowered: t14: i65 = truncate [ORD=1] t13
; proof: Optimized lowered: t16: i65 = umin [ORD=2] t14, Constant:i65<533319043374>
; proof: Optimized lowered: t17: i65 = ctpop [ORD=3] t16
; proof: Optimized lowered: t21: i64 = truncate [ORD=4] t17
; proof: Optimized lowered: t25: i32 = extract_element [ORD=4] t21, Constant:i32<0>
; proof: Type-legalized: t74: i8 = setcc [ORD=2] t85, Constant:i32<0>, seteq:ch
; proof: Type-legalized: t117: i32 = select [ORD=2] t116, t93, Constant:i32<743098670>
; proof: Type-legalized: t103: i32 = select [ORD=2] t74, t117, Constant:i32<743098670>
; proof: Type-legalized: t118: i32 = select [ORD=2] t116, t96, Constant:i32<124>
; proof: Type-legalized: t104: i32 = select [ORD=2] t74, t118, Constant:i32<124>
; proof: Type-legalized: t111: v4i32 = BUILD_VECTOR [ORD=3] t103, t104, undef:i32, undef:i32
; proof: Type-legalized: t112: v2i64 = bitcast [ORD=3] t111
; proof: Type-legalized: t106: v2i64 = ctpop [ORD=3] t112
; proof: Type-legalized: t107: v4i32 = bitcast [ORD=3] t106
; proof: Type-legalized: t108: i32 = extract_vector_elt [ORD=3] t107, Constant:i32<0>
; proof: Type-legalized: t90: i32 = ctpop [ORD=3] undef:i32
; proof: Type-legalized: t119: i32,i8 = uaddo [ORD=3] t108, t90
; proof: No wrong code showed in it, or in 19 variants of it.
; size: 2
; accepted: yes
; note: The expansion of ctpop of a wide umin counts the bits of an undefined word

declare i65 @llvm.umin.i65(i65, i65)
declare i65 @llvm.ctpop.i65(i65)

define i65 @f(i65 %a0) {
b0:
  %v0 = call i65 @llvm.umin.i65(i65 %a0, i65 533319043374)
  %v1 = call i65 @llvm.ctpop.i65(i65 %v0)
  ret i65 %v1
}
