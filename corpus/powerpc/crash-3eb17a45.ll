; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -mcpu=pwr7 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Wasn't expecting to be able to lower this! It was in PPCTargetLowering::LowerOperation, called from TargetLowering::LowerOperationWrapper, called from DAGTypeLegalizer::CustomLowerNode. The trace ends after the "Optimized lowered" DAG of bb.0.
; diagnostic: Wasn't expecting to be able to lower this!
; compiler: LLVM 22.1.0
; signature: powerpc/crash/unreachable/PPCISelLowering.cpp | Wasn't expecting to be able to lower this!
; size: 1
; accepted: yes
; note: fptoui of <2 x half> to <2 x i64> reaches unreachable code

define <2 x i64> @f(<2 x half> %a0) {
b0:
  %v0 = fptoui <2 x half> %a0 to <2 x i64>
  ret <2 x i64> %v0
}
