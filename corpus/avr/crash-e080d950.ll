; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeIntegerTypes.cpp:3264: std::pair<llvm::SDValue, llvm::SDValue> llvm::DAGTypeLegalizer::ExpandAtomic(llvm::SDNode*): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected atomic op or value type!"' failed.
; diagnostic: LegalizeIntegerTypes.cpp:3264: std::pair<llvm::SDValue, llvm::SDValue> llvm::DAGTypeLegalizer::ExpandAtomic(llvm::SDNode*): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected atomic op or value type!"' failed.
; compiler: LLVM 22.1.0
; signature: avr/crash/assertion/ExpandAtomic | LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected atomic op or value type!" [atomic store]
; size: 1
; accepted: yes
; note: An atomic store of a float asks for a library call that does not exist

define void @f(ptr %a0) {
b0:
  store atomic float zeroinitializer, ptr %a0 monotonic, align 4
  ret void
}
