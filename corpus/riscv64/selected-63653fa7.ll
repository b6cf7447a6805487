; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v,+zvl256b,+zvfhmin,+zfhmin -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t34 (RISCVISD::VFCVT_RM_XU_F_VL). It is the target's own node, so its lowering built it, in a form that gives nxv1i16 and takes nxv1f16, nxv1i1, TargetConstant, i64. The matcher's last refusals were at index 2141269, 2141476, 2141623, 2141830, 2142037, 2142184, 2142331, 2142478.
; diagnostic: Cannot select: t34: nxv1i16 = RISCVISD::VFCVT_RM_XU_F_VL [ORD=3] [ID=12] # D:0 t48, t32, TargetConstant:i64<4> [ID=4], Constant:i64<4> [ID=3]
; compiler: LLVM 22.1.0
; signature: riscv/selected/cannot-select/cannot select RISCVISD::VFCVT_RM_XU_F_VL
; alias: riscv/crash/cannot-select/cannot select RISCVISD::VFCVT_RM_XU_F_VL
; size: 2
; accepted: yes
; note: With Zvfhmin alone, round and fptoui of half are combined into a node with no pattern

declare <3 x half> @llvm.round.v3f16(<3 x half>)

define <3 x i16> @f() {
b0:
  %v0 = call <3 x half> @llvm.round.v3f16(<3 x half> zeroinitializer)
  %v1 = fptoui <3 x half> %v0 to <3 x i16>
  ret <3 x i16> %v1
}
