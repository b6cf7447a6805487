; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to soft promote this operator's operand! It was in DAGTypeLegalizer::SoftPromoteHalfOperand, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to soft promote this operator's operand!
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Do not know how to soft promote this operator's operand! | SoftPromoteHalfOperand | strict_fsetcc [llvm.experimental.constrained.fcmp on bfloat]
; size: 1
; accepted: yes
; note: A strict compare of bfloat cannot be promoted

declare i1 @llvm.experimental.constrained.fcmp.bf16(bfloat, bfloat, metadata, metadata)

define i1 @f() strictfp {
b0:
  %v0 = call i1 @llvm.experimental.constrained.fcmp.bf16(bfloat zeroinitializer, bfloat zeroinitializer, metadata !"ogt", metadata !"fpexcept.ignore") strictfp
  ret i1 %v0
}
