; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to scalarize the result of this operator! It was in DAGTypeLegalizer::ScalarizeVectorResult, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to scalarize the result of this operator!
; compiler: LLVM 22.1.0
; signature: hexagon/crash/fatal/Do not know how to scalarize the result of this operator! | ScalarizeVectorResult | splat_vector
; size: 2
; accepted: yes
; note: A shuffle of two bytes makes a one-lane splat that cannot be scalarised

define void @f(ptr %a0, <4 x i8> %a1) {
b0:
  %v0 = shufflevector <4 x i8> %a1, <4 x i8> <i8 127, i8 -1, i8 127, i8 127>, <2 x i32> <i32 0, i32 4>
  store <2 x i8> %v0, ptr %a0, align 2
  ret void
}
