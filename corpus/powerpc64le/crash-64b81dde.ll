; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:6741: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `VT.getSizeInBits() == N1.getValueSizeInBits() && "Cannot BITCAST between types of different sizes!"' failed.
; diagnostic: SelectionDAG.cpp:6741: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `VT.getSizeInBits() == N1.getValueSizeInBits() && "Cannot BITCAST between types of different sizes!"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/getNode | VT.getSizeInBits() == N1.getValueSizeInBits() && "Cannot BITCAST between types of different sizes!" [ret, store on vector]
; size: 1
; accepted: yes
; note: A store of a zero <512 x i1> builds a bitcast between two sizes

define void @f(ptr %a0) {
b0:
  store <512 x i1> zeroinitializer, ptr %a0, align 64
  ret void
}
