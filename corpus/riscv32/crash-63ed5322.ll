; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to scalarize the result of this operator! It was in DAGTypeLegalizer::ScalarizeVectorResult, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to scalarize the result of this operator!
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Do not know how to scalarize the result of this operator! | ScalarizeVectorResult | vp_load [llvm.vp.load on bfloat, vector]
; size: 1
; accepted: yes
; note: A vp.load of bfloat cannot be scalarised

declare <8 x bfloat> @llvm.vp.load.v8bf16.p0(ptr, <8 x i1>, i32)

define <8 x bfloat> @f(ptr %a0, <8 x i1> %a1) {
b0:
  %v0 = call <8 x bfloat> @llvm.vp.load.v8bf16.p0(ptr align 2 %a0, <8 x i1> %a1, i32 8)
  ret <8 x bfloat> %v0
}
