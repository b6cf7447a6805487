; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr8 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The strict operation strict_fsetcc (t5) is gone.
; compiler: LLVM 22.1.0
; signature: powerpc/effect-kept/lost/Selected strict_fsetcc [llvm.experimental.constrained.fcmp]
; proof: Initial: t5: i1,ch = strict_fsetcc [ORD=2] t0, ConstantFP:f64<0.000000e+00>, t2, setule:ch
; proof: Initial: t6: ch = PPCISD::RET_GLUE [ORD=3] t5:1
; proof: Selected: t6: ch = BLR8 [ORD=3] t0
; size: 1
; accepted: yes
; note: A strict compare whose result is unused is deleted in selection

declare i1 @llvm.experimental.constrained.fcmp.f64(double, double, metadata, metadata)

define void @f(double %a0) strictfp {
b0:
  %v0 = call i1 @llvm.experimental.constrained.fcmp.f64(double zeroinitializer, double %a0, metadata !"ule", metadata !"fpexcept.strict") strictfp nounwind
  ret void
}
