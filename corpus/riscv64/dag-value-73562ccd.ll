; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+v -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Vector-legalized DAG gets the value copied to $v0 wrong: <0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1> in place of <1, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison...
; compiler: LLVM 22.1.0
; signature: riscv/dag-value/wrong-value/Vector-legalized [llvm.vp.icmp on vector]
; proof: input: vscale = 2, %0 = <1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0>, %1 = 3
; proof: expected: <1, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison> (Type-legalized)
; proof: actual: <0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1> (Vector-legalized)
; proof: Type-legalized: t10: nxv16i1 = vp_setcc [ORD=2] t2, t7, setle:ch, t2, t15
; proof: Vector-legalized: t17: nxv16i1 = RISCVISD::VMSET_VL [ORD=2] t15
; proof: Vector-legalized: t18: nxv16i1 = RISCVISD::VMXOR_VL [ORD=2] t7, t17, t15
; proof: Vector-legalized: t19: nxv16i1 = RISCVISD::VMXOR_VL [ORD=2] t18, t2, t15
; evidence: input: equal pointers, small values: %a0 = <vscale x 16 x i1> (0x1, 0x0, 0x1, 0x0, 0x1, 0x0, 0x0, 0x1, 0x0, 0x1, 0x0, 0x0, 0x0, 0x1, 0x0, 0x0, 0x1, 0x0, 0x0, 0x0, 0x1, 0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x1, 0x0, 0x1, 0x0, 0x1), %a1 = i32 0x3
; evidence: expected: <vscale x 16 x i1> (0x1, ?, 0x1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
; evidence: actual: <vscale x 16 x i1> (0x0, 0x1, 0x0, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1, 0x1)
; evidence: run by: qemu-riscv64 with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: vp.icmp sle of masks is lowered as an equality

declare <vscale x 16 x i1> @llvm.vp.icmp.nxv16i1(<vscale x 16 x i1>, <vscale x 16 x i1>, metadata, <vscale x 16 x i1>, i32)

define <vscale x 16 x i1> @icmp_sle_vv_nxv16i1(<vscale x 16 x i1> %a0, i32 %a1) {
b0:
  %v0 = call <vscale x 16 x i1> @llvm.vp.icmp.nxv16i1(<vscale x 16 x i1> %a0, <vscale x 16 x i1> zeroinitializer, metadata !"sle", <vscale x 16 x i1> %a0, i32 %a1)
  ret <vscale x 16 x i1> %v0
}
