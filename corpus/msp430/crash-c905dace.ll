; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: UNREACHABLE executed at LegalizeTypes.cpp:489! It was in DAGTypeLegalizer::run, called from SelectionDAG::LegalizeTypes, called from SelectionDAGISel::CodeGenAndEmitDAG. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: UNREACHABLE executed at LegalizeTypes.cpp:489!
; compiler: LLVM 22.1.0
; signature: msp430/crash/unreachable/LegalizeTypes.cpp | UNREACHABLE executed at LegalizeTypes.cpp:_! [llvm.readcyclecounter]
; size: 1
; accepted: yes
; note: A readcyclecounter whose result is unused is left with an illegal type

declare i64 @llvm.readcyclecounter()

define void @f() {
b0:
  %v0 = call i64 @llvm.readcyclecounter()
  ret void
}
