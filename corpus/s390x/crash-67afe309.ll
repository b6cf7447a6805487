; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -mcpu=z13 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "...
; diagnostic: LegalizeDAG.cpp:986: void {anonymous}::SelectionDAGLegalize::LegalizeOp(llvm::SDNode*): Assertion `(TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!"' failed.
; compiler: LLVM 22.1.0
; signature: s390x/crash/assertion/LegalizeOp | (TLI.getTypeAction(*DAG.getContext(), Op.getValueType()) == TargetLowering::TypeLegal || Op.getOpcode() == ISD::TargetConstant || Op.getOpcode() == ISD::Register) && "Unexpected illegal type!" [bitcast, trunc on half, vector]
; size: 2
; accepted: yes
; note: A bitcast of <1 x i16> to <1 x half> leaves an illegal type after type legalization

define <1 x half> @constrained_vector_fptrunc_v1f64(<1 x i32> %a0) {
b0:
  %v0 = trunc <1 x i32> %a0 to <1 x i16>
  %v1 = bitcast <1 x i16> %v0 to <1 x half>
  ret <1 x half> %v1
}
