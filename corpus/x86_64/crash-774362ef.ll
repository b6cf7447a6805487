; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -global-isel -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MachineIRBuilder.cpp:1386: virtual llvm::MachineInstrBuilder llvm::MachineIRBuilder::buildInstr(unsigned int, llvm::ArrayRef<llvm::DstOp>, llvm::ArrayRef<llvm::SrcOp>, std::optional<unsigned int>): Assertion `(TypeSize::ScalarTy)DstOps.size() * DstOps[0].getLLTTy(*g...
; diagnostic: MachineIRBuilder.cpp:1386: virtual llvm::MachineInstrBuilder llvm::MachineIRBuilder::buildInstr(unsigned int, llvm::ArrayRef<llvm::DstOp>, llvm::ArrayRef<llvm::SrcOp>, std::optional<unsigned int>): Assertion `(TypeSize::ScalarTy)DstOps.size() * DstOps[0].getLLTTy(*getMRI()).getSizeInBits() == SrcOps...
; compiler: LLVM 22.1.0
; signature: x86/crash/assertion/buildInstr | (TypeSize::ScalarTy)DstOps.size() * DstOps[0].getLLTTy(*getMRI()).getSizeInBits() == SrcOps[0].getLLTTy(*getMRI()).getSizeInBits() && "input operands do not cover output register" [ret on half, vector] under GlobalISel
; size: 0
; accepted: yes
; note: Under GlobalISel, a <3 x half> argument is unmerged into parts that do not cover it

define void @f(<3 x half> %a0) {
b0:
  ret void
}
