; RUN: llc -mtriple=ve-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; diagnostic: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; compiler: LLVM 22.1.0
; signature: ve/crash/assertion/APInt | llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value" | SelectionDAG::getConstant | VEDAGToDAGISel::matchADDRri | VEDAGToDAGISel::CheckComplexPattern
; size: 7
; accepted: yes
; note: A negative address offset is built as an unsigned constant

define void @f(ptr %a0, i1 %a1) {
b0:
  br label %b1
b1:
  %v0 = phi ptr [ %a0, %b0 ], [ %v3, %b1 ]
  %m1 = getelementptr i8, ptr %v0, i32 40
  %v1 = load ptr, ptr %m1, align 8
  %m2 = getelementptr i8, ptr %v0, i32 32
  %v2 = load ptr, ptr %m2, align 8
  store ptr %v2, ptr %a0, align 8
  %v3 = getelementptr i8, ptr %v0, i32 8
  br i1 %a1, label %b1, label %b2
b2:
  ret void
}
