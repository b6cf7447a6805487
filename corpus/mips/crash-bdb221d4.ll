; RUN: llc -mtriple=mips-unknown-linux-gnu -O0 -mcpu=mips32r6 -fast-isel=false -global-isel=false -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MipsSEInstrInfo.cpp:433: virtual void llvm::MipsSEInstrInfo::loadRegFromStack(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, llvm::Register, int, const llvm::TargetRegisterClass*, int64_t, llvm::MachineInstr::MIFlag) const: Assertion `Opc && "Register ...
; diagnostic: MipsSEInstrInfo.cpp:433: virtual void llvm::MipsSEInstrInfo::loadRegFromStack(llvm::MachineBasicBlock&, llvm::MachineBasicBlock::iterator, llvm::Register, int, const llvm::TargetRegisterClass*, int64_t, llvm::MachineInstr::MIFlag) const: Assertion `Opc && "Register class not handled!"' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/loadRegFromStack | Opc && "Register class not handled!"
; size: 1
; accepted: yes
; note: On MIPS32r6 at O0, a saturating conversion reloads a register of an unknown class

declare <4 x i64> @llvm.fptosi.sat.v4i64.v4f64(<4 x double>)

define <4 x i64> @f(<4 x double> %a0) {
b0:
  %v0 = call <4 x i64> @llvm.fptosi.sat.v4i64.v4f64(<4 x double> %a0)
  ret <4 x i64> %v0
}
