; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -pre-RA-sched=fast -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Scheduling failed! ScheduleDAG.cpp:438: unsigned int llvm::ScheduleDAG::VerifyScheduledDAG(bool): Assertion `!AnyNotSched' failed.
; diagnostic: Scheduling failed! ScheduleDAG.cpp:438: unsigned int llvm::ScheduleDAG::VerifyScheduledDAG(bool): Assertion `!AnyNotSched' failed.
; compiler: LLVM 22.1.0
; signature: x86/crash/assertion/VerifyScheduledDAG | !AnyNotSched
; size: 1
; accepted: yes
; note: With -pre-RA-sched=fast, a node that reads and writes the flags is never scheduled https://github.com/llvm/llvm-project/issues/130730

define i1 @f(i65 %a0) {
b0:
  %v0 = icmp sgt i65 %a0, 0
  ret i1 %v0
}
