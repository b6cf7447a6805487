; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:639: void {anonymous}::SelectionDAGLegalize::LegalizeStoreOps(llvm::SDNode*): Assertion `!StVT.isVector() && "Vector Stores are handled in LegalizeVectorOps"' failed.
; diagnostic: LegalizeDAG.cpp:639: void {anonymous}::SelectionDAGLegalize::LegalizeStoreOps(llvm::SDNode*): Assertion `!StVT.isVector() && "Vector Stores are handled in LegalizeVectorOps"' failed.
; compiler: LLVM 22.1.0
; signature: sparc/crash/assertion/LegalizeStoreOps | !StVT.isVector() && "Vector Stores are handled in LegalizeVectorOps"
; size: 1
; accepted: yes
; note: A vector byte swap leaves a vector store to the wrong legaliser

declare <4 x i32> @llvm.bswap.v4i32(<4 x i32>)

define <4 x i32> @f(<4 x i32> %a0) {
b0:
  %v0 = call <4 x i32> @llvm.bswap.v4i32(<4 x i32> %a0)
  ret <4 x i32> %v0
}
