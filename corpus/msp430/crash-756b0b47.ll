; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Value type is non-standard value, Other. It was in SelectionDAG::getStore, called from DAGTypeLegalizer::ExpandOp_NormalStore, called from DAGTypeLegalizer::ExpandIntegerOperand. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Value type is non-standard value, Other.
; compiler: LLVM 22.1.0
; signature: msp430/crash/unreachable/MachineValueType.h | Value type is non-standard value, Other. [llvm.readcyclecounter]
; size: 2
; accepted: yes
; note: readcyclecounter is expanded as if its chain were a value

declare i64 @llvm.readcyclecounter()

define void @f(ptr %a0) {
b0:
  %v0 = call i64 @llvm.readcyclecounter()
  store i64 %v0, ptr %a0, align 8
  ret void
}
