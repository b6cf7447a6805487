; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MipsExpandPseudo.cpp:490: bool {anonymous}::MipsExpandPseudo::expandAtomicBinOpSubword(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, llvm::MachineBasicBlock::iterator&): Assertion `I->getNumOperands() == 10 && "Atomics min|max|umin|umax use an additio...
; diagnostic: MipsExpandPseudo.cpp:490: bool {anonymous}::MipsExpandPseudo::expandAtomicBinOpSubword(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, llvm::MachineBasicBlock::iterator&): Assertion `I->getNumOperands() == 10 && "Atomics min|max|umin|umax use an additional register"' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/expandAtomicBinOpSubword | I->getNumOperands() == 10 && "Atomics min|max|umin|umax use an additional register" [atomicrmw, min]
; size: 2
; accepted: yes
; note: A narrow atomicrmw min that is passed to a call gets an operand that its expansion does not expect

declare void @h0(i8)

define void @f(ptr %a0) {
b0:
  %v0 = atomicrmw min ptr %a0, i8 0 monotonic, align 1
  call void @h0(i8 %v0)
  ret void
}
