; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -pre-RA-sched=list-hybrid -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; summary: The compiler died: Crashed. It was in GetCostForDef, called from RegReductionPQBase::HighRegPressure, called from hybrid_ls_rr_sort::operator. The trace ends after the "Selected" DAG of bb.0.
; diagnostic: Crashed
; compiler: LLVM 22.1.0
; signature: aarch64/crash/signal/GetCostForDef | RegReductionPQBase::HighRegPressure | hybrid_ls_rr_sort::operator
; size: 1
; accepted: yes
; note: reported as PR 1234

define <5 x double> @f(<20 x half> %a0) {
b0:
  %v0 = bitcast <20 x half> %a0 to <5 x double>
  ret <5 x double> %v0
}
; my analysis
