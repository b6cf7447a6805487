; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: AArch64ISelLowering.cpp:5567: llvm::SDValue llvm::AArch64TargetLowering::LowerBITCAST(llvm::SDValue, llvm::SelectionDAG&) const: Assertion `ArgVT == MVT::i16' failed.
; diagnostic: AArch64ISelLowering.cpp:5567: llvm::SDValue llvm::AArch64TargetLowering::LowerBITCAST(llvm::SDValue, llvm::SelectionDAG&) const: Assertion `ArgVT == MVT::i16' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/LowerBITCAST | ArgVT == MVT::i16
; size: 1
; accepted: yes
; note: A bitcast of <2 x i8> to half fails an assertion

define half @f() {
b0:
  %v0 = bitcast <2 x i8> zeroinitializer to half
  ret half %v0
}
