; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mcpu=a64fx -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Optimized type-legalized DAG gets the value copied to $p0 wrong: <0, 1, 0, 1, 0, 0, 0, 0> in place of <1, 1, 0, 1, 0, 0, 0, 0>. The combiner does it when it rewrites and into masked_load.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/wrong-value/Optimized type-legalized [and into masked_load]
; proof: input: vscale = 2, %1 = 0x10000000, %2 = <0, 1, 1, 0, 1, 1, 0, 1>, %0 = <0x84000000, 0xffffffff, 0, 0, 0x10000002, 4, 0x40212ef7, 0x80000001>, [0x10000001] = <0x84000000, 0x??????00, 0x??????a6, 0, 0x??????03, 0x??????7f, 0x40212ef7, 0x??????01>
; proof: expected: <1, 1, 0, 1, 0, 0, 0, 0> (Type-legalized)
; proof: actual: <0, 1, 0, 1, 0, 0, 0, 0> (Optimized type-legalized)
; proof: rewrite: the combiner's visit 17, to t22: nxv4i32 = and t19, t21
; proof: - t19: nxv4i32,ch = masked_load<(load unknown-size from %ir.a1, align 16), anyext from nxv4i8> t0, t4, undef:i64, t6, t2
; proof: - t21: nxv4i32 = splat_vector Constant:i32<255>
; proof: - t22: nxv4i32 = and t19, t21
; proof: + t23: nxv4i32,ch = masked_load<(load unknown-size from %ir.a1, align 16), zext from nxv4i8> t0, t4, undef:i64, t6, t2
; proof: without: -debug-counter=dagcombine=0-16
; proof: Type-legalized: t19: nxv4i32,ch = masked_load<(load unknown-size from %ir.a1, align 16), anyext from nxv4i8> [ORD=2] t0, t4, undef:i64, t6, t2
; proof: Type-legalized: t21: nxv4i32 = splat_vector [ORD=2] Constant:i32<255>
; proof: Type-legalized: t22: nxv4i32 = and [ORD=2] t19, t21
; proof: Optimized type-legalized: t23: nxv4i32,ch = masked_load<(load unknown-size from %ir.a1, align 16), zext from nxv4i8> [ORD=2] t0, t4, undef:i64, t6, t2
; size: 2
; accepted: yes
; note: An and is folded into a masked load, whose lanes that are off keep their upper bits

declare <vscale x 4 x i8> @llvm.masked.load.nxv4i8.p0(ptr, i32, <vscale x 4 x i1>, <vscale x 4 x i8>)

define <vscale x 4 x i1> @f(<vscale x 4 x i8> %a0, ptr %a1, <vscale x 4 x i1> %a2) {
b0:
  %v0 = call <vscale x 4 x i8> @llvm.masked.load.nxv4i8.p0(ptr %a1, i32 16, <vscale x 4 x i1> %a2, <vscale x 4 x i8> %a0)
  %v1 = icmp ule <vscale x 4 x i8> %v0, zeroinitializer
  ret <vscale x 4 x i1> %v1
}
