; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=hawaii -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to split the result of this operator! It was in DAGTypeLegalizer::SplitVectorResult, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to split the result of this operator!
; compiler: LLVM 22.1.0
; signature: amdgcn/crash/fatal/Do not know how to split the result of this operator! | SplitVectorResult | llvm.amdgcn.strict.wwm [llvm.amdgcn.strict.wwm on half, vector]
; size: 1
; accepted: yes
; note: On hawaii, strict.wwm of <2 x half> cannot be split

declare <2 x half> @llvm.amdgcn.strict.wwm.v2f16(<2 x half>)

define <2 x half> @f() {
b0:
  %v0 = call <2 x half> @llvm.amdgcn.strict.wwm.v2f16(<2 x half> zeroinitializer)
  ret <2 x half> %v0
}
