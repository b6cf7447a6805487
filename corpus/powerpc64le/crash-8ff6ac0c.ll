; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Alignment.h:70: llvm::Align::Align(uint64_t): Assertion `llvm::isPowerOf2_64(Value) && "Alignment is not a power of 2"' failed. It was in CalculateStackSlotAlignment, called from CalculateStackSlotUsed, called from PPCTargetLowering::LowerCall_64SVR4.
; diagnostic: Alignment.h:70: llvm::Align::Align(uint64_t): Assertion `llvm::isPowerOf2_64(Value) && "Alignment is not a power of 2"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/Align | llvm::isPowerOf2_64(Value) && "Alignment is not a power of 2" | CalculateStackSlotAlignment | CalculateStackSlotUsed | PPCTargetLowering::LowerCall_64SVR4
; size: 1
; accepted: yes
; note: An array of i96 as an argument is given an alignment that is no power of two

declare void @h0([2 x i96])

define void @f() {
b0:
  call void @h0([2 x i96] zeroinitializer)
  ret void
}
