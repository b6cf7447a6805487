; RUN: llc -mtriple=nvptx64-nvidia-cuda -O3 -mcpu=sm_80 -mattr=+ptx78 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Type-legalized DAG makes the memory at 'param1' poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: nvptx/dag-value/became-poison/Type-legalized [truncate]
; proof: input: ['f_param_0'] = 0x10000000, [0x10000020] = 0x80
; proof: expected: 0b...???0 (Optimized lowered)
; proof: actual: poison (Type-legalized)
; proof: rewrite: the legalization of truncate
; proof: Optimized lowered: t9: i3 = truncate [ORD=5] t7
; proof: Optimized lowered: t10: v3i1 = bitcast [ORD=6] t9
; proof: Optimized lowered: t12: i1 = extract_vector_elt [ORD=7] t10, Constant:i64<0>
; proof: Optimized lowered: t28: i8 = any_extend [ORD=7] t12
; proof: Optimized lowered: t29: ch = store<(store (s8), addrspace 101)> [ORD=7] t27, t28, ExternalSymbol:i32'param1', undef:i32
; proof: Type-legalized: t68: i16,ch = load<(load (s8) from %stack.0, align 2), anyext from i4> [ORD=5] t45, FrameIndex:i64<0>, undef:i64
; proof: Type-legalized: t69: i16 = and [ORD=5] t68, Constant:i16<1>
; proof: Type-legalized: t93: ch = store<(store (s8), addrspace 101), trunc to i8> [ORD=7] t27, t69, ExternalSymbol:i32'param1', undef:i32
; proof: No wrong code showed in it, or in 20 variants of it. It was not run.
; size: 3
; accepted: yes
; note: A bitcast to <3 x i1> stores a promoted word and reloads it as i4, whose padding should be zero

declare void @h0(i32, <3 x i1>)

define void @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 32
  %v0 = load i32, ptr %m1, align 8
  %m2 = getelementptr i8, ptr %a0, i32 32
  %v1 = load <3 x i1>, ptr %m2, align 1
  call void @h0(i32 %v0, <3 x i1> %v1)
  ret void
}
