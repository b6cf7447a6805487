; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: ScheduleDAGRRList.cpp:510: llvm::SDNode* FindCallSeqStart(llvm::SDNode*, unsigned int&, unsigned int&, const llvm::TargetInstrInfo*): Assertion `Best' failed.
; diagnostic: ScheduleDAGRRList.cpp:510: llvm::SDNode* FindCallSeqStart(llvm::SDNode*, unsigned int&, unsigned int&, const llvm::TargetInstrInfo*): Assertion `Best' failed.
; compiler: LLVM 22.1.0
; signature: x86/crash/assertion/FindCallSeqStart | Best
; size: 4
; accepted: yes
; note: A swifttailcc tail call with a byval argument hides a sequence's start from the scheduler

declare void @h0(i32, float)
declare swifttailcc void @h1(ptr byval([1 x i32]))

define swifttailcc void @f(ptr %a0) {
b0:
  %v0 = load i32, ptr %a0, align 4
  %v1 = load float, ptr %a0, align 8
  call void @h0(i32 %v0, float %v1)
  tail call swifttailcc void @h1(ptr byval([1 x i32]) %a0)
  ret void
}
