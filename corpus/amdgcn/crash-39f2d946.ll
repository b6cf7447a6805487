; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:6687: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `N1.getValueType().bitsGT(VT) && "Invalid truncate node, src < dst!"' failed.
; diagnostic: SelectionDAG.cpp:6687: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `N1.getValueType().bitsGT(VT) && "Invalid truncate node, src < dst!"' failed.
; compiler: LLVM 22.1.0
; signature: amdgcn/crash/assertion/getNode | N1.getValueType().bitsGT(VT) && "Invalid truncate node, src < dst!" [trunc on vector]
; size: 1
; accepted: yes
; note: A truncation to <16 x i5> truncates to a wider type

define <16 x i5> @f(<16 x i8> %a0) {
b0:
  %v0 = trunc <16 x i8> %a0 to <16 x i5>
  ret <16 x i5> %v0
}
