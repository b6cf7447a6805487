; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to scalarize this operator's operand! It was in DAGTypeLegalizer::ScalarizeVectorOperand, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to scalarize this operator's operand!
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Do not know how to scalarize this operator's operand! | ScalarizeVectorOperand | masked_gather
; size: 2
; accepted: yes
; note: A gather with i128 indices cannot be scalarised

declare <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x i8>)

define <4 x i8> @f(ptr %a0, <4 x i128> %a1, <4 x i1> %a2) {
b0:
  %v0 = getelementptr i8, ptr %a0, <4 x i128> %a1
  %v1 = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %v0, i32 1, <4 x i1> %a2, <4 x i8> zeroinitializer)
  ret <4 x i8> %v1
}
