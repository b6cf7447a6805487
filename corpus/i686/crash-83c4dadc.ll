; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; diagnostic: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; compiler: LLVM 22.1.0
; signature: x86/crash/assertion/APInt | llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value" | SelectionDAG::getConstant | DAGCombiner::visitSDIVLike | DAGCombiner::visitREM
; size: 1
; accepted: yes
; note: srem of i256 by a power of two builds a constant too wide for its type

define i256 @f(i256 %a0) {
b0:
  %v0 = srem i256 %a0, 8
  ret i256 %v0
}
