; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O3 -mcpu=hexagonv68 -mattr=+hvxv68,+hvx-length128b -relocation-model=pic -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Legalized DAG gets the value copied to $r0 wrong: 0xbff00000 in place of 0xbff10000.
; compiler: LLVM 22.1.0
; signature: hexagon/dag-value/wrong-value/Legalized [fptrunc on bfloat]
; proof: input: %0 = 0xbffe104a64000000
; proof: expected: 0xbff10000 (Optimized type-legalized)
; proof: actual: 0xbff00000 (Legalized)
; proof: Optimized type-legalized: t12: i32 = fp_to_bf16 [ORD=2] t2
; proof: Optimized type-legalized: t15: f32 = bf16_to_fp [ORD=3] t12
; proof: Legalized: t20: f32 = fp_round [ORD=2] t2, TargetConstant:i32<0>
; proof: Legalized: t21: i32 = bitcast [ORD=2] t20
; proof: Legalized: t22: i32 = srl [ORD=2] t21, Constant:i32<16>
; proof: Legalized: t17: i32 = shl [ORD=3] t22, Constant:i32<16>
; proof: Legalized: t18: f32 = bitcast [ORD=3] t17
; size: 1
; accepted: yes
; note: fptrunc to bfloat cuts off the low bits and does not round

define bfloat @f(double %a0) {
b0:
  %v0 = fptrunc double %a0 to bfloat
  ret bfloat %v0
}
