; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: TargetLowering.cpp:1165: bool llvm::TargetLowering::SimplifyDemandedBits(llvm::SDValue, const llvm::APInt&, const llvm::APInt&, llvm::KnownBits&, llvm::TargetLowering::TargetLoweringOpt&, unsigned int, bool) const: Assertion `Op.getScalarValueSizeInBits() == BitWidt...
; diagnostic: TargetLowering.cpp:1165: bool llvm::TargetLowering::SimplifyDemandedBits(llvm::SDValue, const llvm::APInt&, const llvm::APInt&, llvm::KnownBits&, llvm::TargetLowering::TargetLoweringOpt&, unsigned int, bool) const: Assertion `Op.getScalarValueSizeInBits() == BitWidth && "Mask size mismatches value t...
; compiler: LLVM 22.1.0
; signature: avr/crash/assertion/SimplifyDemandedBits | Op.getScalarValueSizeInBits() == BitWidth && "Mask size mismatches value type size!"
; size: 1
; accepted: yes
; note: A fixed-point multiply is expanded into nodes of mismatched types

declare i24 @llvm.umul.fix.i24(i24, i24, i32)

define i24 @f(i24 %a0) {
b0:
  %v0 = call addrspace(1) i24 @llvm.umul.fix.i24(i24 %a0, i24 %a0, i32 4)
  ret i24 %v0
}
