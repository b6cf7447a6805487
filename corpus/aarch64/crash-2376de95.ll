; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: CombinerHelper.cpp:2962: void llvm::CombinerHelper::replaceSingleDefInstWithOperand(llvm::MachineInstr&, unsigned int) const: Assertion `canReplaceReg(OldReg, Replacement, MRI) && "Cannot replace register?"' failed.
; diagnostic: CombinerHelper.cpp:2962: void llvm::CombinerHelper::replaceSingleDefInstWithOperand(llvm::MachineInstr&, unsigned int) const: Assertion `canReplaceReg(OldReg, Replacement, MRI) && "Cannot replace register?"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/replaceSingleDefInstWithOperand | canReplaceReg(OldReg, Replacement, MRI) && "Cannot replace register?" [select] under GlobalISel
; size: 2
; accepted: yes
; note: Under GlobalISel, a select of one pointer replaces a register by one of another class

define void @f(ptr %a0) {
b0:
  %v0 = select i1 false, ptr %a0, ptr %a0
  call void %v0()
  ret void
}
