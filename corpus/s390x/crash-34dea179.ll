; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGBuilder.cpp:774: void getCopyToPartsVector(llvm::SelectionDAG&, const llvm::SDLoc&, llvm::SDValue, llvm::SDValue*, unsigned int, llvm::MVT, const llvm::Value*, std::optional<unsigned int>): Assertion `RegisterVT == PartVT && "Part type doesn't match vect...
; diagnostic: SelectionDAGBuilder.cpp:774: void getCopyToPartsVector(llvm::SelectionDAG&, const llvm::SDLoc&, llvm::SDValue, llvm::SDValue*, unsigned int, llvm::MVT, const llvm::Value*, std::optional<unsigned int>): Assertion `RegisterVT == PartVT && "Part type doesn't match vector breakdown!"' failed.
; compiler: LLVM 22.1.0
; signature: s390x/crash/assertion/getCopyToPartsVector | RegisterVT == PartVT && "Part type doesn't match vector breakdown!"
; size: 1
; accepted: yes
; note: A <1 x i128> argument disagrees with its breakdown into registers

declare void @callee0(<1 x i128>)

define void @f() {
b0:
  call void @callee0(<1 x i128> zeroinitializer)
  ret void
}
