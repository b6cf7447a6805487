; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: ScheduleDAGRRList.cpp:510: llvm::SDNode* FindCallSeqStart(llvm::SDNode*, unsigned int&, unsigned int&, const llvm::TargetInstrInfo*): Assertion `Best' failed. It was in FindCallSeqStart, called from FindCallSeqStart, called from FindCallSeqStart.
; diagnostic: ScheduleDAGRRList.cpp:510: llvm::SDNode* FindCallSeqStart(llvm::SDNode*, unsigned int&, unsigned int&, const llvm::TargetInstrInfo*): Assertion `Best' failed.
; compiler: LLVM 22.1.0
; signature: msp430/crash/assertion/FindCallSeqStart | Best
; size: 2
; accepted: yes
; note: Two library calls with stack arguments: the scheduler cannot find a sequence's start

declare fp128 @llvm.experimental.constrained.floor.f128(fp128, metadata)

define void @f() strictfp {
b0:
  %v0 = call fp128 @llvm.experimental.constrained.floor.f128(fp128 zeroinitializer, metadata !"fpexcept.strict") strictfp
  %v1 = call fp128 @llvm.experimental.constrained.floor.f128(fp128 %v0, metadata !"fpexcept.strict") strictfp
  ret void
}
