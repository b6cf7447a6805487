; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mcpu=sifive-u74 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGNodes.h:1116: llvm::EVT llvm::SDNode::getValueType(unsigned int) const: Assertion `ResNo < NumValues && "Illegal result number!"' failed.
; diagnostic: SelectionDAGNodes.h:1116: llvm::EVT llvm::SDNode::getValueType(unsigned int) const: Assertion `ResNo < NumValues && "Illegal result number!"' failed.
; compiler: LLVM 22.1.0
; signature: riscv/crash/assertion/getValueType | ResNo < NumValues && "Illegal result number!" | SelectionDAGLegalize::LegalizeOp | SelectionDAG::Legalize | SelectionDAGISel::CodeGenAndEmitDAG [llvm.experimental.constrained.fptrunc on half]
; size: 1
; accepted: yes
; note: A strict fptrunc from double to half is lowered without its chain result

declare half @llvm.experimental.constrained.fptrunc.f16.f64(double, metadata, metadata)

define void @f() strictfp {
b0:
  %v0 = call half @llvm.experimental.constrained.fptrunc.f16.f64(double zeroinitializer, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}
