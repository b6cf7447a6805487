; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed. It was in SelectionDAG::getConstant, called from EmitCMP, called from MSP430TargetLowering::LowerSETCC.
; diagnostic: APInt.h:127: llvm::APInt::APInt(unsigned int, uint64_t, bool, bool): Assertion `llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value"' failed.
; compiler: LLVM 22.1.0
; signature: msp430/crash/assertion/APInt | llvm::isUIntN(BitWidth, val) && "Value is not an N-bit unsigned value" | SelectionDAG::getConstant | EmitCMP | MSP430TargetLowering::LowerSETCC
; size: 1
; accepted: yes
; note: A compare with a negative constant builds it as unsigned https://github.com/llvm/llvm-project/pull/195892

declare i32 @llvm.smax.i32(i32, i32)

define i32 @f(i32 %a0) {
b0:
  %v0 = call i32 @llvm.smax.i32(i32 %a0, i32 -8)
  ret i32 %v0
}
