; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: APInt.h:1259: bool llvm::APInt::isSubsetOf(const llvm::APInt&) const: Assertion `BitWidth == RHS.BitWidth && "Bit widths must be the same"' failed.
; diagnostic: APInt.h:1259: bool llvm::APInt::isSubsetOf(const llvm::APInt&) const: Assertion `BitWidth == RHS.BitWidth && "Bit widths must be the same"' failed.
; compiler: LLVM 22.1.0
; signature: s390x/crash/assertion/isSubsetOf | BitWidth == RHS.BitWidth && "Bit widths must be the same" | APInt::isSubsetOf | TargetLowering::SimplifyDemandedBits | TargetLowering::SimplifyDemandedBits
; size: 3
; duplicate-of: s390x/crash-00a953c6.ll
; accepted: yes
; note: A combine on the result of a strict lrint of half meets two different bit widths

declare i64 @llvm.experimental.constrained.lrint.i64.f16(half, metadata, metadata)

define i64 @f(i64 %a0) strictfp {
b0:
  %v0 = call i64 @llvm.experimental.constrained.lrint.i64.f16(half zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %v1 = lshr i64 %v0, %a0
  %v2 = and i64 %a0, %v1
  ret i64 %v2
}
