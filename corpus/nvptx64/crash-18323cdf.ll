; RUN: llc -mtriple=nvptx64-nvidia-cuda -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:9984: llvm::SDValue llvm::SelectionDAG::getStore(llvm::SDValue, const llvm::SDLoc&, llvm::SDValue, llvm::SDValue, llvm::SDValue, llvm::EVT, llvm::MachineMemOperand*, llvm::ISD::MemIndexedMode, bool): Assertion `VT.isVector() == SVT.isVector() && "Ca...
; diagnostic: SelectionDAG.cpp:9984: llvm::SDValue llvm::SelectionDAG::getStore(llvm::SDValue, const llvm::SDLoc&, llvm::SDValue, llvm::SDValue, llvm::SDValue, llvm::EVT, llvm::MachineMemOperand*, llvm::ISD::MemIndexedMode, bool): Assertion `VT.isVector() == SVT.isVector() && "Cannot use trunc store to convert to...
; compiler: LLVM 22.1.0
; signature: nvptx/crash/assertion/getStore | VT.isVector() == SVT.isVector() && "Cannot use trunc store to convert to or from a vector!"
; size: 2
; accepted: yes
; note: A store of a vector truncated to i1 builds a truncating store from a vector to a scalar

define void @f(<2 x i16> %a0, ptr %a1) {
b0:
  %v0 = trunc <2 x i16> %a0 to <2 x i1>
  store <2 x i1> %v0, ptr %a1, align 1
  ret void
}
