; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: AArch64ISelLowering.cpp:12096: llvm::SDValue llvm::AArch64TargetLowering::LowerSELECT_CC(llvm::ISD::CondCode, llvm::SDValue, llvm::SDValue, llvm::SDValue, llvm::SDValue, llvm::iterator_range<llvm::SDNode::user_iterator>, llvm::SDNodeFlags, const llvm::SDLoc&, llvm::...
; diagnostic: AArch64ISelLowering.cpp:12096: llvm::SDValue llvm::AArch64TargetLowering::LowerSELECT_CC(llvm::ISD::CondCode, llvm::SDValue, llvm::SDValue, llvm::SDValue, llvm::SDValue, llvm::iterator_range<llvm::SDNode::user_iterator>, llvm::SDNodeFlags, const llvm::SDLoc&, llvm::SelectionDAG&) const: Assertion `(...
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/LowerSELECT_CC | (LHS.getValueType() == RHS.getValueType()) && (LHS.getValueType() == MVT::i32 || LHS.getValueType() == MVT::i64)
; size: 1
; accepted: yes
; note: frexp of bfloat builds a select that compares an illegal type

declare { bfloat, i32 } @llvm.frexp.bf16.i32(bfloat)

define { bfloat, i32 } @f(bfloat %a0) {
b0:
  %v0 = call { bfloat, i32 } @llvm.frexp.bf16.i32(bfloat %a0)
  ret { bfloat, i32 } %v0
}
