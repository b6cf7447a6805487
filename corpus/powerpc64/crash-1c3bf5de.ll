; RUN: llc -mtriple=powerpc64-ibm-aix -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: PPCISelLowering.cpp:7544: llvm::SDValue llvm::PPCTargetLowering::LowerCall_AIX(llvm::SDValue, llvm::SDValue, llvm::PPCTargetLowering::CallFlags, const llvm::SmallVectorImpl<llvm::ISD::OutputArg>&, const llvm::SmallVectorImpl<llvm::SDValue>&, const llvm::SmallVectorI...
; diagnostic: PPCISelLowering.cpp:7544: llvm::SDValue llvm::PPCTargetLowering::LowerCall_AIX(llvm::SDValue, llvm::SDValue, llvm::PPCTargetLowering::CallFlags, const llvm::SmallVectorImpl<llvm::ISD::OutputArg>&, const llvm::SmallVectorImpl<llvm::SDValue>&, const llvm::SmallVectorImpl<llvm::ISD::InputArg>&, const l...
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/LowerCall_AIX | ByValVA.getValNo() == ValNo && "Unexpected location for pass-by-value argument."
; size: 1
; accepted: yes
; note: On AIX, an over-aligned byval argument is given an unexpected location

declare void @h2(ptr byval([17 x i8]) align 16, ptr)

define void @f(ptr %a0) {
b0:
  call void @h2(ptr byval([17 x i8]) align 16 %a0, ptr %a0)
  ret void
}
