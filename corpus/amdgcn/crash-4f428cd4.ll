; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SIISelLowering.cpp:18470: virtual bool llvm::SITargetLowering::isSDNodeSourceOfDivergence(const llvm::SDNode*, llvm::FunctionLoweringInfo*, llvm::UniformityInfo*) const: Assertion `Reg == FLI->DemoteRegister || isCopyFromRegOfInlineAsm(N)' failed.
; diagnostic: SIISelLowering.cpp:18470: virtual bool llvm::SITargetLowering::isSDNodeSourceOfDivergence(const llvm::SDNode*, llvm::FunctionLoweringInfo*, llvm::UniformityInfo*) const: Assertion `Reg == FLI->DemoteRegister || isCopyFromRegOfInlineAsm(N)' failed.
; compiler: LLVM 22.1.0
; signature: amdgcn/crash/assertion/isSDNodeSourceOfDivergence | Reg == FLI->DemoteRegister || isCopyFromRegOfInlineAsm(N) [callbr]
; size: 3
; accepted: yes
; note: The result of a callbr is copied from a register whose divergence is not known

define void @f(ptr %a0) {
b0:
  %v0 = callbr i32 asm sideeffect "", "=v,!i,~{memory},~{s4}"() to label %b1 [label %b2]
b1:
  store i32 %v0, ptr %a0, align 4
  ret void
b2:
  ret void
}
