; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -mcpu=z15 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The strict operation strict_fnearbyint lost its chain, and so t3 and t12 became one node (t18), although a call or asm between them may change the rounding mode or test the exception flags.
; compiler: LLVM 22.1.0
; signature: s390x/effect-kept/merged/Selected strict operation
; proof: Optimized lowered: t3: v2f64,ch = strict_fnearbyint nofpexcept [ORD=2] t0, t2
; proof: Optimized lowered: t6: ch,glue = callseq_start [ORD=3] t3:1, TargetConstant:i64<0>, TargetConstant:i64<0>
; proof: Optimized lowered: t10: ch,glue = SystemZISD::CALL [ORD=3] t6, t8, RegisterMask:Untyped
; proof: Optimized lowered: t11: ch,glue = callseq_end [ORD=3] t10, TargetConstant:i64<0>, TargetConstant:i64<0>, t10:1
; proof: Optimized lowered: t12: v2f64,ch = strict_fnearbyint nofpexcept [ORD=4] t11, t2
; proof: Selected: t18: v2f64 = VFIDB nofpexcept [ORD=2] t19, TargetConstant:i32<4>, TargetConstant:i32<0>
; size: 3
; accepted: yes
; note: Two strict vector roundings, on either side of a call, become one https://github.com/llvm/llvm-project/issues/54617

declare <2 x double> @llvm.experimental.constrained.nearbyint.v2f64(<2 x double>, metadata, metadata)
declare void @h2()

define <2 x double> @f() strictfp {
b0:
  %v0 = call <2 x double> @llvm.experimental.constrained.nearbyint.v2f64(<2 x double> zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @h2() strictfp
  %v1 = call <2 x double> @llvm.experimental.constrained.nearbyint.v2f64(<2 x double> zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret <2 x double> %v1
}
