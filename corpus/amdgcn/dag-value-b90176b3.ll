; RUN: llc -mtriple=amdgcn-amd-amdhsa -O3 -mcpu=gfx1100 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Optimized lowered DAG gets the value copied to $vgpr0 wrong: 0xffffffff in place of 0. The combiner does it when it rewrites select into select.
; compiler: LLVM 22.1.0
; signature: amdgcn/dag-value/wrong-value/Optimized lowered [select into select]
; proof: input: %8 = 0xffffffff, %9 = 0x7fffffff
; proof: expected: 0 (Initial)
; proof: actual: 0xffffffff (Optimized lowered)
; proof: rewrite: the combiner's visit 10, to t11: f64 = select t9, ConstantFP:f64<0.000000e+00>, ConstantFP:f64<3.000000e+00>
; proof: - t11: f64 = select t9, ConstantFP:f64<0.000000e+00>, ConstantFP:f64<3.000000e+00>
; proof: + t23: f64 = select t9, ConstantFP:f64<0.000000e+00>, t6
; proof: without: -debug-counter=dagcombine=0-9
; proof: Initial: t9: i1 = setcc [ORD=2] t6, ConstantFP:f64<3.000000e+00>, setone:ch
; proof: Initial: t11: f64 = select [ORD=3] t9, ConstantFP:f64<0.000000e+00>, ConstantFP:f64<3.000000e+00>
; proof: Optimized lowered: t25: i1 = setcc [ORD=3] t6, ConstantFP:f64<3.000000e+00>, setueq:ch
; proof: Optimized lowered: t26: f64 = select [ORD=3] t25, t6, ConstantFP:f64<0.000000e+00>
; size: 2
; accepted: yes
; note: A select on fcmp one with a constant gives the compared value in place of that constant, even for a NaN

define double @f(double %a0) {
b0:
  %v0 = fcmp one double %a0, 3.0
  %v1 = select i1 %v0, double zeroinitializer, double 3.0
  ret double %v1
}
