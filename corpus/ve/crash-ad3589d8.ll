; RUN: llc -mtriple=ve-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "...
; diagnostic: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!"' failed.
; compiler: LLVM 22.1.0
; signature: ve/crash/assertion/LegalizeOp | (TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!" [llvm.maximum on fp128]
; size: 1
; accepted: yes
; note: maximum of fp128 leaves an illegal type after type legalization

declare fp128 @llvm.maximum.f128(fp128, fp128)

define fp128 @f(fp128 %a0) {
b0:
  %v0 = call fp128 @llvm.maximum.f128(fp128 zeroinitializer, fp128 %a0)
  ret fp128 %v0
}
