; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -mcpu=z15 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGBuilder.cpp:772: void getCopyToPartsVector(llvm::SelectionDAG&, const llvm::SDLoc&, llvm::SDValue, llvm::SDValue*, unsigned int, llvm::MVT, const llvm::Value*, std::optional<unsigned int>): Assertion `NumRegs == NumParts && "Part count doesn't match vect...
; diagnostic: SelectionDAGBuilder.cpp:772: void getCopyToPartsVector(llvm::SelectionDAG&, const llvm::SDLoc&, llvm::SDValue, llvm::SDValue*, unsigned int, llvm::MVT, const llvm::Value*, std::optional<unsigned int>): Assertion `NumRegs == NumParts && "Part count doesn't match vector breakdown!"' failed.
; compiler: LLVM 22.1.0
; signature: s390x/crash/assertion/getCopyToPartsVector | NumRegs == NumParts && "Part count doesn't match vector breakdown!" [atomicrmw, llvm.fptosi.sat, uinc_wrap on half, vector]
; size: 2
; accepted: yes
; note: A <7 x half> argument that crosses a block disagrees with its breakdown into registers

declare <7 x i8> @llvm.fptosi.sat.v7i8.v7f16(<7 x half>)

define void @f(ptr %a0, <7 x half> %a1) {
b0:
  %v0 = atomicrmw uinc_wrap ptr %a0, i32 0 monotonic, align 4
  %v1 = call <7 x i8> @llvm.fptosi.sat.v7i8.v7f16(<7 x half> %a1)
  ret void
}
