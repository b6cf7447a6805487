; RUN: llc -mtriple=ve-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGBuilder.cpp:12920: llvm::Register FollowCopyChain(llvm::MachineRegisterInfo&, llvm::Register): Assertion `MI->getOpcode() == TargetOpcode::INLINEASM_BR && "end of copy chain MUST be INLINEASM_BR"' failed.
; diagnostic: SelectionDAGBuilder.cpp:12920: llvm::Register FollowCopyChain(llvm::MachineRegisterInfo&, llvm::Register): Assertion `MI->getOpcode() == TargetOpcode::INLINEASM_BR && "end of copy chain MUST be INLINEASM_BR"' failed.
; compiler: LLVM 22.1.0
; signature: ve/crash/assertion/FollowCopyChain | MI->getOpcode() == TargetOpcode::INLINEASM_BR && "end of copy chain MUST be INLINEASM_BR" [callbr]
; size: 3
; accepted: yes
; note: The second result of a callbr is not the copy that its landing pad expects

define void @f() {
b0:
  %v0 = callbr { i32, i32 } asm sideeffect "", "=r,=&r,r,!i"(i32 0) to label %b1 [label %b2]
b1:
  %v1 = extractvalue { i32, i32 } %v0, 0
  ret void
b2:
  ret void
}
