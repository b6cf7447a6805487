; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: AVRISelLowering.cpp:717: llvm::SDValue llvm::AVRTargetLowering::getAVRCmp(llvm::SDValue, llvm::SDValue, llvm::ISD::CondCode, llvm::SDValue&, llvm::SelectionDAG&, llvm::SDLoc) const: Assertion `(!C->isAllOnes()) && "integer overflow in comparison transform"' failed.
; diagnostic: AVRISelLowering.cpp:717: llvm::SDValue llvm::AVRTargetLowering::getAVRCmp(llvm::SDValue, llvm::SDValue, llvm::ISD::CondCode, llvm::SDValue&, llvm::SelectionDAG&, llvm::SDLoc) const: Assertion `(!C->isAllOnes()) && "integer overflow in comparison transform"' failed.
; compiler: LLVM 22.1.0
; signature: avr/crash/assertion/getAVRCmp | (!C->isAllOnes()) && "integer overflow in comparison transform"
; size: 1
; accepted: yes
; note: A wide signed compare overflows as its constant is adjusted

define i1 @f(i128 %a0) {
b0:
  %v0 = icmp sgt i128 %a0, 81129638414606681695789005144063
  ret i1 %v0
}
