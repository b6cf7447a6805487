; RUN: llc -mtriple=lanai-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; diagnostic: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; compiler: LLVM 22.1.0
; signature: lanai/crash/assertion/APInt | llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value" | SelectionDAG::getConstant | LanaiDAGToDAGISel::selectAddrRiSpls | SelectionDAGISel::SelectCodeCommon
; size: 2
; accepted: yes
; note: A negative address offset is built as an unsigned constant

declare void @h0(ptr byval([1 x i32]))

define void @f(ptr %a0) {
b0:
  %v0 = getelementptr i8, ptr %a0, i32 -128
  call void @h0(ptr byval([1 x i32]) %v0)
  ret void
}
