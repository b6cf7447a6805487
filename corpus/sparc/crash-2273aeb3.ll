; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:6648: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `VT.isVector() == N1.getValueType().isVector() && "ANY_EXTEND result type type should be vector iff the operand...
; diagnostic: SelectionDAG.cpp:6648: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `VT.isVector() == N1.getValueType().isVector() && "ANY_EXTEND result type type should be vector iff the operand " "type is vector!"' failed.
; compiler: LLVM 22.1.0
; signature: sparc/crash/assertion/getNode | VT.isVector() == N1.getValueType().isVector() && "ANY_EXTEND result type type should be vector iff the operand " "type is vector!"
; size: 2
; accepted: yes
; note: A bitcast from half to a vector builds an invalid any_extend

declare half @llvm.fmuladd.f16(half, half, half)

define <2 x i8> @f(half %a0) {
b0:
  %v0 = call half @llvm.fmuladd.f16(half zeroinitializer, half 4096.0, half %a0)
  %v1 = bitcast half %v0 to <2 x i8>
  ret <2 x i8> %v1
}
