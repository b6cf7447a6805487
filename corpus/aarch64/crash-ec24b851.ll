; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "...
; diagnostic: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/LegalizeOp | (TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!" [llvm.ldexp on bfloat]
; size: 1
; accepted: yes
; note: ldexp of bfloat leaves an illegal type after type legalization

declare bfloat @llvm.ldexp.bf16.i32(bfloat, i32)

define bfloat @fused() {
b0:
  %v0 = call bfloat @llvm.ldexp.bf16.i32(bfloat zeroinitializer, i32 0)
  ret bfloat %v0
}
