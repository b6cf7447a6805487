; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -mcpu=skylake-avx512 -pre-RA-sched=list-hybrid -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler died: Crashed. It died while scheduling the selected DAG. It does not die without `call void @h0(bfloat %a0, bfloat %a1)`. It was in GetCostForDef, called from RegReductionPQBase::HighRegPressure, called from hybrid_ls_rr_sort::operator. The trace ends after the "Selected" DAG of bb.0.
; diagnostic: Crashed
; compiler: LLVM 22.1.0
; signature: x86/crash/signal/GetCostForDef | RegReductionPQBase::HighRegPressure | hybrid_ls_rr_sort::operator
; size: 1
; duplicate-of: aarch64/crash-35e7f116.ll
; accepted: yes
; note: With -pre-RA-sched=list-hybrid, the cost of a 16-bit float's register segfaults

declare void @h0(bfloat, bfloat)

define void @f(bfloat %a0, bfloat %a1) {
b0:
  call void @h0(bfloat %a0, bfloat %a1)
  ret void
}
