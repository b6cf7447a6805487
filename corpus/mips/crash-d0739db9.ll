; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r5 -mattr=+msa,+fp64 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MipsSEISelLowering.cpp:3016: llvm::SDValue lowerVECTOR_SHUFFLE_VSHF(llvm::SDValue, llvm::EVT, const llvm::SmallVector<int, 16>&, bool, llvm::SelectionDAG&): Assertion `Indices[0] >= 0 && "shuffle mask starts with an UNDEF, which is not expected"' failed.
; diagnostic: MipsSEISelLowering.cpp:3016: llvm::SDValue lowerVECTOR_SHUFFLE_VSHF(llvm::SDValue, llvm::EVT, const llvm::SmallVector<int, 16>&, bool, llvm::SelectionDAG&): Assertion `Indices[0] >= 0 && "shuffle mask starts with an UNDEF, which is not expected"' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/lowerVECTOR_SHUFFLE_VSHF | Indices[0] >= 0 && "shuffle mask starts with an UNDEF, which is not expected"
; size: 1
; accepted: yes
; note: An MSA shuffle whose first lane is undefined fails an assertion https://github.com/llvm/llvm-project/issues/203378

define <2 x i1> @f(<2 x i16> %a0) {
b0:
  %v0 = icmp ne <2 x i16> %a0, zeroinitializer
  ret <2 x i1> %v0
}
