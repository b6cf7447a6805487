; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mcpu=mips64r6 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MipsSEInstrInfo.cpp:260: virtual void llvm::MipsSEInstrInfo::copyPhysReg(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, const llvm::DebugLoc&, llvm::Register, llvm::Register, bool, bool, bool) const: Assertion `Opc && "Cannot copy registers"' failed.
; diagnostic: MipsSEInstrInfo.cpp:260: virtual void llvm::MipsSEInstrInfo::copyPhysReg(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, const llvm::DebugLoc&, llvm::Register, llvm::Register, bool, bool, bool) const: Assertion `Opc && "Cannot copy registers"' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/copyPhysReg | Opc && "Cannot copy registers" [select]
; size: 2
; accepted: yes
; note: On R6, two selects of doubles on one condition need a copy between registers that cannot be made

define double @f(i1 %a0, double %a1) {
b0:
  %v0 = select i1 %a0, double zeroinitializer, double %a1
  %v1 = select i1 %a0, double %v0, double zeroinitializer
  ret double %v1
}
