; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -mcpu=g4 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t3 (strict_uint_to_fp). The matcher's last refusals were at index 142305, 142364, 142385, 142425, 142441. The compiler says: Cannot select: t3: v4f32,ch = strict_uint_to_fp [ORD=2] [ID=4] # D:0 t0, t2.
; diagnostic: Cannot select: t3: v4f32,ch = strict_uint_to_fp [ORD=2] [ID=4] # D:0 t0, t2
; compiler: LLVM 22.1.0
; signature: powerpc/selected/cannot-select/cannot select strict_uint_to_fp [llvm.experimental.constrained.uitofp on vector]
; size: 1
; accepted: yes
; note: With AltiVec, a strict uitofp of a vector has no pattern

declare <4 x float> @llvm.experimental.constrained.uitofp.v4f32.v4i32(<4 x i32>, metadata, metadata)

define <4 x float> @f() strictfp {
b0:
  %v0 = call <4 x float> @llvm.experimental.constrained.uitofp.v4f32.v4i32(<4 x i32> zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret <4 x float> %v0
}
