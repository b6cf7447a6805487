; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeIntegerTypes.cpp:5858: llvm::SDValue llvm::DAGTypeLegalizer::ExpandIntOp_XINT_TO_FP(llvm::SDNode*): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Don't know how to expand this XINT_TO_FP!"' failed.
; diagnostic: LegalizeIntegerTypes.cpp:5858: llvm::SDValue llvm::DAGTypeLegalizer::ExpandIntOp_XINT_TO_FP(llvm::SDNode*): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Don't know how to expand this XINT_TO_FP!"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/ExpandIntOp_XINT_TO_FP | LC != RTLIB::UNKNOWN_LIBCALL && "Don't know how to expand this XINT_TO_FP!" [uitofp on bfloat, wide integer]
; size: 1
; accepted: yes
; note: uitofp of i128 to bfloat asks for a library call that does not exist

define bfloat @f(i128 %a0) {
b0:
  %v0 = uitofp i128 %a0 to bfloat
  ret bfloat %v0
}
