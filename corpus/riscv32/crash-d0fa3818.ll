; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to soften the result of this operator! It was in DAGTypeLegalizer::SoftenFloatResult, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to soften the result of this operator!
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Do not know how to soften the result of this operator! | SoftenFloatResult | strict_fp16_to_fp [llvm.experimental.constrained.lround on half]
; size: 1
; accepted: yes
; note: A strict lround of half cannot be softened

declare i32 @llvm.experimental.constrained.lround.i32.f16(half, metadata)

define i32 @f() strictfp {
b0:
  %v0 = call i32 @llvm.experimental.constrained.lround.i32.f16(half zeroinitializer, metadata !"fpexcept.ignore") strictfp
  ret i32 %v0
}
