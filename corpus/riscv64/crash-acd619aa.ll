; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+zve64d,+f,+d,+zvfh,+zvfbfmin -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to soft promote this operator's operand! It was in DAGTypeLegalizer::SoftPromoteHalfOperand, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to soft promote this operator's operand!
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Do not know how to soft promote this operator's operand! | SoftPromoteHalfOperand | insert_vector_elt [insertelement on bfloat, vector]
; size: 1
; accepted: yes
; note: With Zvfbfmin alone, an insertelement of bfloat cannot be promoted

define <vscale x 2 x bfloat> @test_vluxseg8_nxv2bf16_triscv.vector.tuple_nxv4i8_8t_nxv2i32() {
b0:
  %v0 = insertelement <vscale x 2 x bfloat> zeroinitializer, bfloat zeroinitializer, i32 0
  ret <vscale x 2 x bfloat> %v0
}
