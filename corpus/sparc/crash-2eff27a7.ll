; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:1673: llvm::SDValue llvm::SelectionDAG::getConstant(const llvm::ConstantInt&, const llvm::SDLoc&, llvm::EVT, bool, bool): Assertion `VT.isInteger() && "Cannot create FP integer constant!"' failed.
; diagnostic: SelectionDAG.cpp:1673: llvm::SDValue llvm::SelectionDAG::getConstant(const llvm::ConstantInt&, const llvm::SDLoc&, llvm::EVT, bool, bool): Assertion `VT.isInteger() && "Cannot create FP integer constant!"' failed.
; compiler: LLVM 22.1.0
; signature: sparc/crash/assertion/getConstant | VT.isInteger() && "Cannot create FP integer constant!" [ret on aggregate, fp128, vector, wide integer]
; size: 0
; accepted: yes
; note: An fp128 member of an aggregate argument builds an integer constant of a float type

define void @f({ i65, fp128, <4 x i16>, i65 } %a0) {
b0:
  ret void
}
