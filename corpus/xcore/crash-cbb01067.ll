; RUN: llc -mtriple=xcore-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeIntegerTypes.cpp:4854: void llvm::DAGTypeLegalizer::ExpandIntRes_SDIV(llvm::SDNode*, llvm::SDValue&, llvm::SDValue&): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Unsupported SDIV!"' failed.
; diagnostic: LegalizeIntegerTypes.cpp:4854: void llvm::DAGTypeLegalizer::ExpandIntRes_SDIV(llvm::SDNode*, llvm::SDValue&, llvm::SDValue&): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Unsupported SDIV!"' failed.
; compiler: LLVM 22.1.0
; signature: xcore/crash/assertion/ExpandIntRes_SDIV | LC != RTLIB::UNKNOWN_LIBCALL && "Unsupported SDIV!" [sdiv on wide integer]
; size: 1
; accepted: yes
; note: An exact sdiv of i256 by a power of two asks for a library call that does not exist

define i256 @f(i256 %a0) {
b0:
  %v0 = sdiv exact i256 %a0, 73786976294838206464
  ret i256 %v0
}
