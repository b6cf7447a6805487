; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeIntegerTypes.cpp:4314: void llvm::DAGTypeLegalizer::ExpandIntRes_XROUND_XRINT(llvm::SDNode*, llvm::SDValue&, llvm::SDValue&): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected lrint input type!"' failed.
; diagnostic: LegalizeIntegerTypes.cpp:4314: void llvm::DAGTypeLegalizer::ExpandIntRes_XROUND_XRINT(llvm::SDNode*, llvm::SDValue&, llvm::SDValue&): Assertion `LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected lrint input type!"' failed.
; compiler: LLVM 22.1.0
; signature: avr/crash/assertion/ExpandIntRes_XROUND_XRINT | LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected lrint input type!" [llvm.lrint on bfloat]
; size: 1
; accepted: yes
; note: lrint of bfloat asks for a library call that does not exist

declare i32 @llvm.lrint.i32.bf16(bfloat)

define i32 @f() {
b0:
  %v0 = call addrspace(1) i32 @llvm.lrint.i32.bf16(bfloat zeroinitializer)
  ret i32 %v0
}
