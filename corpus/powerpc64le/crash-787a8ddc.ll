; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: TargetLowering.cpp:10804: llvm::SDValue llvm::TargetLowering::getVectorSubVecPointer(llvm::SelectionDAG&, llvm::SDValue, llvm::EVT, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags) const: Assertion `EltSize * 8 == EltVT.getFixedSizeInBits() && "Converting bits to bytes ...
; diagnostic: TargetLowering.cpp:10804: llvm::SDValue llvm::TargetLowering::getVectorSubVecPointer(llvm::SelectionDAG&, llvm::SDValue, llvm::EVT, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags) const: Assertion `EltSize * 8 == EltVT.getFixedSizeInBits() && "Converting bits to bytes lost precision"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/getVectorSubVecPointer | EltSize * 8 == EltVT.getFixedSizeInBits() && "Converting bits to bytes lost precision" [extractelement, llvm.ppc.mma.xvf16ger2 on vector]
; size: 2
; accepted: yes
; note: An extractelement of an MMA accumulator goes through memory, where its lanes have no address

declare <512 x i1> @llvm.ppc.mma.xvf16ger2(<16 x i8>, <16 x i8>)

define i1 @f() {
b0:
  %v0 = tail call <512 x i1> @llvm.ppc.mma.xvf16ger2(<16 x i8> zeroinitializer, <16 x i8> zeroinitializer)
  %v1 = extractelement <512 x i1> %v0, i32 0
  ret i1 %v1
}
