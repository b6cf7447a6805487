; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+sve -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized type-legalized DAG gets the value copied to $z0 wrong: <0xd8f16adf91b7584a, 0x1027c4d1c386bbc4, 0x7ed4d57b1e2feb89, 0x78e510617311d8a3> in place of <0xffffffff91b7584a, 0xffffffffc386bbc4, 0x1e2feb89, 0x7311d8a3>.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/wrong-value/Optimized type-legalized [sign_extend_inreg into masked_gather]
; proof: input: vscale = 2, %2 = <0xd8f16adf91b7584a, 0x1027c4d1c386bbc4, 0x7ed4d57b1e2feb89, 0x78e510617311d8a3>, %1 = <0, 0, 0, 0>, %0 = <0x10100000, 0x10200000, 0x10300000, 0x10400000>
; proof: expected: <0xffffffff91b7584a, 0xffffffffc386bbc4, 0x1e2feb89, 0x7311d8a3> (Type-legalized)
; proof: actual: <0xd8f16adf91b7584a, 0x1027c4d1c386bbc4, 0x7ed4d57b1e2feb89, 0x78e510617311d8a3> (Optimized type-legalized)
; proof: rewrite: the combiner's visit 15, to t17: nxv2i64 = sign_extend_inreg t15, ValueType:ch:nxv2i32
; proof: - t15: nxv2i64,ch = masked_gather<(load unknown-size, align 4), anyext from nxv2i32, signed unscaled offset> t0, t6, t4, Constant:i64<0>, t2, TargetConstant:i64<1>
; proof: - t17: nxv2i64 = sign_extend_inreg t15, ValueType:ch:nxv2i32
; proof: + t18: nxv2i64,ch = masked_gather<(load unknown-size, align 4), sext from nxv2i32, signed unscaled offset> t0, t6, t4, Constant:i64<0>, t2, TargetConstant:i64<1>
; proof: without: -debug-counter=dagcombine=0-14
; proof: Type-legalized: t15: nxv2i64,ch = masked_gather<(load unknown-size, align 4), anyext from nxv2i32, signed unscaled offset> [ORD=2] t0, t6, t4, Constant:i64<0>, t2, TargetConstant:i64<1>
; proof: Type-legalized: t17: nxv2i64 = sign_extend_inreg [ORD=3] t15, ValueType:ch:nxv2i32
; proof: Optimized type-legalized: t18: nxv2i64,ch = masked_gather<(load unknown-size, align 4), sext from nxv2i32, signed unscaled offset> [ORD=3] t0, t6, t4, Constant:i64<0>, t2, TargetConstant:i64<1>
; evidence: input: distinct pointers, telling values: %a0 = <vscale x 2 x ptr> (0x800180, 0x800140), %a1 = <vscale x 2 x i1> (0x0, 0x0), %a2 = <vscale x 2 x i32> (0x87b0b125, 0xffc00004)
; evidence: expected: <vscale x 2 x i64> (0xffffffff87b0b125, 0xffffffffffc00004)
; evidence: actual: <vscale x 2 x i64> (0x87b0b125, 0xffc00004)
; evidence: run by: qemu-aarch64 with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: A sign extension is folded into a gather, whose lanes that are off are not extended

declare <vscale x 2 x i32> @llvm.masked.gather.nxv2i32(<vscale x 2 x ptr>, i32, <vscale x 2 x i1>, <vscale x 2 x i32>)

define <vscale x 2 x i64> @masked_gather_passthru(<vscale x 2 x ptr> %a0, <vscale x 2 x i1> %a1, <vscale x 2 x i32> %a2) {
b0:
  %v0 = call <vscale x 2 x i32> @llvm.masked.gather.nxv2i32(<vscale x 2 x ptr> %a0, i32 4, <vscale x 2 x i1> %a1, <vscale x 2 x i32> %a2)
  %v1 = sext <vscale x 2 x i32> %v0 to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %v1
}
