; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+d,+zvfh,+zfbfmin,+zvfbfmin,+v -target-abi=lp64d -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Vector-legalized DAG gets the value copied to $v8 wrong: <0x3f80, 0x6090, 0xae18, 0x6718, 0x42ad, 0x4125, 0x3f72, 0x5ac8> in place of <0x3f80, 0x6091, 0xae18, 0x6718, 0x42ad, 0x4125, 0x3f72, 0x5ac8>.
; compiler: LLVM 22.1.0
; signature: riscv/dag-value/wrong-value/Vector-legalized [llvm.vp.fma on bfloat, vector]
; proof: input: vscale = 2, %0 = <0xbfcf, 0x5008, 0xae18, 0x5345, 0xc11d, 0xc070, 0x3f18, 0x4d20>, %1 = 8
; proof: expected: <0x3f80, 0x6091, 0xae18, 0x6718, 0x42ad, 0x4125, 0x3f72, 0x5ac8> (Type-legalized)
; proof: actual: <0x3f80, 0x6090, 0xae18, 0x6718, 0x42ad, 0x4125, 0x3f72, 0x5ac8> (Vector-legalized)
; proof: Type-legalized: t12: nxv4bf16 = vp_fma [ORD=2] t2, t2, t2, t10, t17
; proof: Vector-legalized: t22: nxv4f32 = RISCVISD::FP_EXTEND_VL [ORD=2] t2, t10, t17
; proof: Vector-legalized: t23: nxv4f32 = RISCVISD::VFMADD_VL [ORD=2] t22, t22, t22, t10, t17
; proof: Vector-legalized: t24: nxv4bf16 = RISCVISD::FP_ROUND_VL [ORD=2] t23, t10, t17
; size: 1
; accepted: yes
; note: A vector fma of bfloat is computed in float, and so rounds twice

declare <vscale x 4 x bfloat> @llvm.vp.fma.nxv4bf16(<vscale x 4 x bfloat>, <vscale x 4 x bfloat>, <vscale x 4 x bfloat>, <vscale x 4 x i1>, i32)

define <vscale x 4 x bfloat> @f(<vscale x 4 x bfloat> %a0, i32 %a1) {
b0:
  %v0 = call <vscale x 4 x bfloat> @llvm.vp.fma.nxv4bf16(<vscale x 4 x bfloat> %a0, <vscale x 4 x bfloat> %a0, <vscale x 4 x bfloat> %a0, <vscale x 4 x i1> splat (i1 true), i32 %a1)
  ret <vscale x 4 x bfloat> %v0
}
