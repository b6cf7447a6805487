; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "...
; diagnostic: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!"' failed.
; compiler: LLVM 22.1.0
; signature: loongarch/crash/assertion/LegalizeOp | (TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!"
; size: 1
; accepted: yes
; note: srem of <8 x i32> by a constant leaves an illegal type after type legalization

define <8 x i32> @f(<8 x i32> %a0) {
b0:
  %v0 = srem <8 x i32> %a0, <i32 302450290, i32 302450290, i32 302450290, i32 302450290, i32 302450290, i32 302450290, i32 302450290, i32 302450290>
  ret <8 x i32> %v0
}
