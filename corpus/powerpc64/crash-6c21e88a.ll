; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: PPCISelLowering.cpp:6652: llvm::SDValue llvm::PPCTargetLowering::LowerCall_64SVR4(llvm::SDValue, llvm::SDValue, llvm::PPCTargetLowering::CallFlags, const llvm::SmallVectorImpl<llvm::ISD::OutputArg>&, const llvm::SmallVectorImpl<llvm::SDValue>&, const llvm::SmallVect...
; diagnostic: PPCISelLowering.cpp:6652: llvm::SDValue llvm::PPCTargetLowering::LowerCall_64SVR4(llvm::SDValue, llvm::SDValue, llvm::PPCTargetLowering::CallFlags, const llvm::SmallVectorImpl<llvm::ISD::OutputArg>&, const llvm::SmallVectorImpl<llvm::SDValue>&, const llvm::SmallVectorImpl<llvm::ISD::InputArg>&, cons...
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/LowerCall_64SVR4 | (!HasParameterArea || NumBytesActuallyUsed == ArgOffset) && "mismatch in size of parameter area"
; size: 1
; accepted: yes
; note: An array of i1 as an argument disagrees with the size of the parameter area

declare void @h0([4 x i1])

define void @f() {
b0:
  call void @h0([4 x i1] zeroinitializer)
  ret void
}
