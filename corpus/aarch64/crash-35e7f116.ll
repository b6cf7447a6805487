; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -pre-RA-sched=list-ilp -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler died: Crashed. It died while scheduling the selected DAG. It does not die without `%v0 = call { <2 x i64>, <2 x i64> } @llvm.aarch64.neon.ld2r.v2i64.p0(ptr %a0)`. Only with it does the DAG have t14 (EXTRACT_SUBREG) and t10 (LD2Rv2d).
; diagnostic: Crashed
; compiler: LLVM 22.1.0
; signature: aarch64/crash/signal/RegReductionPQBase::RegPressureDiff | ilp_ls_rr_sort::operator | popFromQueueImpl
; size: 1
; accepted: yes
; note: With -pre-RA-sched=list-ilp, register pressure tracking segfaults

declare { <2 x i64>, <2 x i64> } @llvm.aarch64.neon.ld2r.v2i64.p0(ptr)

define { <2 x i64>, <2 x i64> } @f(ptr %a0) {
b0:
  %v0 = call { <2 x i64>, <2 x i64> } @llvm.aarch64.neon.ld2r.v2i64.p0(ptr %a0)
  ret { <2 x i64>, <2 x i64> } %v0
}
