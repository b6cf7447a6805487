; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MipsExpandPseudo.cpp:883: bool {anonymous}::MipsExpandPseudo::expandAtomicBinOp(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, llvm::MachineBasicBlock::iterator&, unsigned int): Assertion `(OldVal != Incr) && "Clobbered the wrong reg!"' failed.
; diagnostic: MipsExpandPseudo.cpp:883: bool {anonymous}::MipsExpandPseudo::expandAtomicBinOp(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, llvm::MachineBasicBlock::iterator&, unsigned int): Assertion `(OldVal != Incr) && "Clobbered the wrong reg!"' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/expandAtomicBinOp | (OldVal != Incr) && "Clobbered the wrong reg!"
; size: 1
; accepted: yes
; note: An atomicrmw min of poison gets one register for its operand and its result

define void @f(ptr %a0) {
b0:
  %v0 = atomicrmw min ptr %a0, i32 poison monotonic, align 4
  ret void
}
