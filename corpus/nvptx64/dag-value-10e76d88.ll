; RUN: llc -mtriple=nvptx64-nvidia-cuda -O3 -mcpu=sm_90 -mattr=+ptx83 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Legalized DAG gets the memory at 'func_retval0' wrong: fb 80 in place of 00 80.
; compiler: LLVM 22.1.0
; signature: nvptx/dag-value/wrong-value/Legalized [llvm.ldexp on half]
; proof: input: ['f_param_0'] = 0xcbd9, ['f_param_1'] = 0xb46ee1da
; proof: expected: 00 80 (Optimized lowered)
; proof: actual: fb 80 (Legalized)
; proof: Optimized lowered: t7: f16 = fldexp [ORD=2] t4, t6
; proof: Legalized: t17: i1 = setcc [ORD=2] t6, Constant:i32<15>, setgt:ch
; proof: Legalized: t23: i1 = setcc [ORD=2] t6, Constant:i32<30>, setugt:ch
; proof: Legalized: t25: f16 = fmul [ORD=2] t4, ConstantFP:f16<APFloat(30720)>
; proof: Legalized: t26: f16 = fmul [ORD=2] t25, ConstantFP:f16<APFloat(30720)>
; proof: Legalized: t28: f16 = select [ORD=2] t23, t26, t25
; proof: Legalized: t30: i1 = setcc [ORD=2] t6, Constant:i32<-14>, setlt:ch
; proof: Legalized: t44: f16 = select [ORD=2] t42, t39, t38
; proof: Legalized: t45: f16 = select [ORD=2] t30, t44, t4
; proof: Legalized: t46: f16 = select [ORD=2] t17, t28, t45
; proof: Legalized: t52: i16 = shl nuw nsw [ORD=2] t51, Constant:i32<10>
; proof: Legalized: t53: f16 = bitcast [ORD=2] t52
; proof: Legalized: t54: f16 = fmul [ORD=2] t46, t53
; size: 1
; accepted: yes
; note: The expansion of ldexp of half cannot scale down far enough to reach zero

declare half @llvm.ldexp.f16.i32(half, i32)

define half @f(half %a0, i32 %a1) {
b0:
  %v0 = call half @llvm.ldexp.f16.i32(half %a0, i32 %a1)
  ret half %v0
}
