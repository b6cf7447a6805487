; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -pre-RA-sched=list-ilp -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-order
; kind: wrong code, shown by the machine code
; summary: The strict operation strict_fsetcc (t48) runs before the call of @grown (t10), which it must follow: one may change the floating-point environment that the other uses.
; compiler: LLVM 22.1.0
; signature: powerpc/order/reordered/Schedule unchained strict_fsetcc
; proof: Selected: t10: i32,ch,glue = BL_RM [ORD=2] TargetGlobalAddress:i32<ptr @grown> 0, RegisterMask:Untyped, t6
; proof: Selected: t48: i1 = CROR [ORD=3] t41, t44
; proof: Schedule: t48: i1 = CROR [ORD=3] t41, t44
; proof: Schedule: t10: i32,ch,glue = BL_RM [ORD=2] TargetGlobalAddress:i32<ptr @grown> 0, RegisterMask:Untyped, t6
; size: 2
; accepted: yes
; note: A strict compare loses its chain and can move ahead of a call

declare void @grown()
declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)

define i1 @f(float %a0) strictfp {
b0:
  call void @grown() strictfp
  %v0 = call i1 @llvm.experimental.constrained.fcmp.f32(float zeroinitializer, float %a0, metadata !"one", metadata !"fpexcept.strict") strictfp
  ret i1 %v0
}
