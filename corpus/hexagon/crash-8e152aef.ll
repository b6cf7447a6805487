; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:6687: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `N1.getValueType().bitsGT(VT) && "Invalid truncate node, src < dst!"' failed.
; diagnostic: SelectionDAG.cpp:6687: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `N1.getValueType().bitsGT(VT) && "Invalid truncate node, src < dst!"' failed.
; compiler: LLVM 22.1.0
; signature: hexagon/crash/assertion/getNode | N1.getValueType().bitsGT(VT) && "Invalid truncate node, src < dst!" [shl, trunc on vector]
; size: 2
; accepted: yes
; note: A shift of <2 x i2> truncates to a wider type

define <2 x i2> @f(<2 x i8> %a0) {
b0:
  %v0 = trunc <2 x i8> %a0 to <2 x i2>
  %v1 = shl <2 x i2> %v0, <i2 1, i2 1>
  ret <2 x i2> %v1
}
