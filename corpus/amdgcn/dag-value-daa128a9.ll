; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=tahiti -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Type-legalized DAG gets the value copied to $vgpr0 wrong: 0x35e40000 in place of 0x35e00000.
; compiler: LLVM 22.1.0
; signature: amdgcn/dag-value/wrong-value/Type-legalized [llvm.ldexp on half]
; proof: input: %8 = 0x36e40000, %9 = 0xfffffffe
; proof: expected: 0x35e00000 (Optimized lowered)
; proof: actual: 0x35e40000 (Type-legalized)
; proof: Optimized lowered: t6: f16 = fp_round [ORD=1] t2, TargetConstant:i64<1>
; proof: Optimized lowered: t7: i16 = truncate [ORD=1] t4
; proof: Optimized lowered: t8: f16 = fldexp [ORD=2] t6, t7
; proof: Optimized lowered: t9: f32 = fp_extend [ORD=3] t8
; proof: Type-legalized: t16: i32 = fp_to_fp16 [ORD=1] t2
; proof: Type-legalized: t18: i32 = and [ORD=1] t16, Constant:i32<65535>
; proof: Type-legalized: t15: f32 = fp16_to_fp [ORD=1] t18
; proof: Type-legalized: t21: i32 = sign_extend_inreg [ORD=1] t4, ValueType:ch:i16
; proof: Type-legalized: t19: f32 = fldexp [ORD=2] t15, t21
; size: 1
; accepted: yes
; note: On tahiti, a half result is returned with the precision of a float

declare half @llvm.ldexp.f16.i16(half, i16)

define half @f(half %a0, i16 %a1) {
b0:
  %v0 = call half @llvm.ldexp.f16.i16(half %a0, i16 %a1)
  ret half %v0
}
