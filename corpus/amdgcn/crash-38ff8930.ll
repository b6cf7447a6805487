; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: LegalizeDAG.cpp:781: void {anonymous}::SelectionDAGLegalize::LegalizeLoadOps(llvm::SDNode*): Assertion `!SrcVT.isVector() && "Unsupported extload!"' failed.
; diagnostic: LegalizeDAG.cpp:781: void {anonymous}::SelectionDAGLegalize::LegalizeLoadOps(llvm::SDNode*): Assertion `!SrcVT.isVector() && "Unsupported extload!"' failed.
; compiler: LLVM 22.1.0
; signature: amdgcn/crash/assertion/LegalizeLoadOps | !SrcVT.isVector() && "Unsupported extload!" [fpext on half, vector]
; size: 2
; accepted: yes
; note: An extending load of <7 x half> is left to the legalizer of scalars

define <7 x float> @f(ptr %a0) {
b0:
  %v0 = load <7 x half>, ptr %a0, align 16
  %v1 = fpext <7 x half> %v0 to <7 x float>
  ret <7 x float> %v1
}
