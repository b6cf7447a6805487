; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Casting.h:560: decltype(auto) llvm::cast(const From&) [with To = llvm::ConstantSDNode; From = llvm::SDValue]: Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
; diagnostic: Casting.h:560: decltype(auto) llvm::cast(const From&) [with To = llvm::ConstantSDNode; From = llvm::SDValue]: Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/decltype | isa<To>(Val) && "cast<Ty>() argument of incompatible type!" | ConstantSDNode | PPCTargetLowering::LowerROTL | VectorLegalizer::LegalizeOp | VectorLegalizer::LegalizeOp
; size: 1
; accepted: yes
; note: A rotate of <1 x i128> takes its amount for a constant

declare <1 x i128> @llvm.fshr.v1i128(<1 x i128>, <1 x i128>, <1 x i128>)

define <1 x i128> @f(<1 x i128> %a0) {
b0:
  %v0 = call <1 x i128> @llvm.fshr.v1i128(<1 x i128> %a0, <1 x i128> %a0, <1 x i128> %a0)
  ret <1 x i128> %v0
}
