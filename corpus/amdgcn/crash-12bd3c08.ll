; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: APInt.h:1566: int64_t llvm::APInt::getSExtValue() const: Assertion `getSignificantBits() <= 64 && "Too many bits for int64_t"' failed.
; diagnostic: APInt.h:1566: int64_t llvm::APInt::getSExtValue() const: Assertion `getSignificantBits() <= 64 && "Too many bits for int64_t"' failed.
; compiler: LLVM 22.1.0
; signature: amdgcn/crash/assertion/getSExtValue | getSignificantBits() <= 64 && "Too many bits for int64_t" | APInt::getSExtValue | SITargetLowering::performSelectCombine | SITargetLowering::PerformDAGCombine
; size: 2
; accepted: yes
; note: A combine on a select reads an i128 constant as 64 bits

define ptr @f(ptr %a0, ptr %a1, i128 %a2) {
b0:
  %v0 = icmp eq i128 %a2, -170141183460469231731687303715884105728
  %v1 = select i1 %v0, ptr %a0, ptr %a1
  ret ptr %v1
}
