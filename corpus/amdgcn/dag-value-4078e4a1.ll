; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=gfx700 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Legalized DAG gets the value copied to $vgpr0 wrong: 0x46b00000 in place of 0x46b10000.
; compiler: LLVM 22.1.0
; signature: amdgcn/dag-value/wrong-value/Legalized [uitofp on bfloat]
; proof: input: %8 = 0x91b7584a
; proof: expected: 0x46b10000 (Optimized type-legalized)
; proof: actual: 0x46b00000 (Legalized)
; proof: Optimized type-legalized: t15: i32 = fp_to_bf16 [ORD=2] t10
; proof: Optimized type-legalized: t17: f32 = bf16_to_fp [ORD=3] t15
; proof: Legalized: t21: i32 = bitcast [ORD=2] t10
; proof: Legalized: t22: i32 = srl [ORD=2] t21, Constant:i32<16>
; proof: Legalized: t19: i32 = shl [ORD=3] t22, Constant:i32<16>
; proof: Legalized: t20: f32 = bitcast [ORD=3] t19
; size: 1
; accepted: yes
; note: On gfx700, a conversion to bfloat cuts off the low bits and does not round

define bfloat @test_vector_reduce_add_v2i16(i16 %a0) {
b0:
  %v0 = uitofp i16 %a0 to bfloat
  ret bfloat %v0
}
