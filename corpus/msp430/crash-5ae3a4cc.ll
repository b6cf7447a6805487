; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Do not know how to expand this operator's operand! It was in DAGTypeLegalizer::ExpandIntegerOperand, called from DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Do not know how to expand this operator's operand!
; compiler: LLVM 22.1.0
; signature: msp430/crash/fatal/Do not know how to expand this operator's operand! | ExpandIntegerOperand | umulfix [llvm.umul.fix]
; size: 1
; accepted: yes
; note: A fixed-point multiply has a scale whose type cannot be expanded

declare i16 @llvm.umul.fix.i16(i16, i16, i32)

define i16 @f(i16 %a0) {
b0:
  %v0 = call i16 @llvm.umul.fix.i16(i16 %a0, i16 %a0, i32 2)
  ret i16 %v0
}
