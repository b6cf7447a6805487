; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O0 -mcpu=g4 -fast-isel=false -global-isel=false -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to expand the result of this operator! It was in DAGTypeLegalizer::ExpandIntegerResult, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to expand the result of this operator!
; compiler: LLVM 22.1.0
; signature: powerpc/crash/fatal/Do not know how to expand the result of this operator! | ExpandIntegerResult | strict_fsetcc [llvm.experimental.constrained.fcmp on vector]
; size: 1
; accepted: yes
; note: With AltiVec, a strict compare of doubles has a result that cannot be expanded

declare <4 x i1> @llvm.experimental.constrained.fcmp.v4f64(<4 x double>, <4 x double>, metadata, metadata)

define <4 x i1> @f() strictfp {
b0:
  %v0 = call <4 x i1> @llvm.experimental.constrained.fcmp.v4f64(<4 x double> zeroinitializer, <4 x double> zeroinitializer, metadata !"oeq", metadata !"fpexcept.ignore") strictfp
  ret <4 x i1> %v0
}
