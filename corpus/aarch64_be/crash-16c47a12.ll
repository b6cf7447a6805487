; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAGBuilder.cpp:12905: llvm::Register FollowCopyChain(llvm::MachineRegisterInfo&, llvm::Register): Assertion `MI->getOpcode() == TargetOpcode::COPY && "start of copy chain MUST be COPY"' failed.
; diagnostic: SelectionDAGBuilder.cpp:12905: llvm::Register FollowCopyChain(llvm::MachineRegisterInfo&, llvm::Register): Assertion `MI->getOpcode() == TargetOpcode::COPY && "start of copy chain MUST be COPY"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/FollowCopyChain | MI->getOpcode() == TargetOpcode::COPY && "start of copy chain MUST be COPY"
; size: 3
; accepted: yes
; note: On big-endian, the vector result of a callbr is not the copy that its landing pad expects

define void @f(ptr %a0) {
b0:
  %v0 = callbr <4 x i32> asm sideeffect "", "=w,0,!i,~{cc}"(<4 x i32> <i32 4, i32 4, i32 4, i32 4>) to label %b1 [label %b2]
b1:
  store <4 x i32> %v0, ptr %a0, align 16
  ret void
b2:
  ret void
}
