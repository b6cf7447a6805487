; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "...
; diagnostic: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/LegalizeOp | (TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!" [llvm.minimum]
; size: 1
; accepted: yes
; note: minimum of double leaves an illegal type after type legalization

declare double @llvm.minimum.f64(double, double)

define double @f(double %a0) {
b0:
  %v0 = call double @llvm.minimum.f64(double zeroinitializer, double %a0)
  ret double %v0
}
