; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -mattr=+cmov -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The fence (t9) is gone.
; compiler: LLVM 22.1.0
; signature: x86/effect-kept/lost/Optimized lowered strict_sint_to_fp [fence, llvm.experimental.constrained.sitofp]
; proof: Initial: t9: ch = AtomicFence [ORD=2] t0, TargetConstant:i32<5>, TargetConstant:i32<1>
; proof: Initial: t10: f32,ch = strict_sint_to_fp [ORD=3] t9, t6
; proof: Initial: t12: ch = X86ISD::RET_GLUE [ORD=4] t10:1, TargetConstant:i32<0>
; proof: Optimized lowered: t12: ch = X86ISD::RET_GLUE [ORD=4] t14:1, TargetConstant:i32<0>
; size: 2
; accepted: yes
; note: A strict sitofp of a stack argument takes its load's chain, so an earlier fence vanishes

declare float @llvm.experimental.constrained.sitofp.f32.i64(i64, metadata, metadata)

define void @f(i64 %a0) strictfp {
b0:
  fence release
  %v0 = call float @llvm.experimental.constrained.sitofp.f32.i64(i64 %a0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
