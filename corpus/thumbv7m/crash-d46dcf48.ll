; RUN: llc -mtriple=thumbv7m-unknown-none-eabi -O2 -mcpu=cortex-m85 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to scalarize this operator's operand! It was in DAGTypeLegalizer::ScalarizeVectorOperand, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to scalarize this operator's operand!
; compiler: LLVM 22.1.0
; signature: arm/crash/fatal/Do not know how to scalarize this operator's operand! | ScalarizeVectorOperand | masked_store
; size: 2
; accepted: yes
; note: With MVE, a masked store of bfloat is kept although its type is illegal

declare void @llvm.masked.store.v8bf16.p0(<8 x bfloat>, ptr, i32, <8 x i1>)

define void @f(<8 x i16> %a0, ptr %a1) {
b0:
  %v0 = icmp slt <8 x i16> %a0, zeroinitializer
  call void @llvm.masked.store.v8bf16.p0(<8 x bfloat> zeroinitializer, ptr %a1, i32 16, <8 x i1> %v0)
  ret void
}
