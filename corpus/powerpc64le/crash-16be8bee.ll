; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MachineInstr.cpp:1503: bool MemOperandsHaveAlias(const llvm::MachineFrameInfo&, llvm::BatchAAResults*, bool, const llvm::MachineMemOperand*, const llvm::MachineMemOperand*): Assertion `(OffsetA >= 0) && "Negative MachineMemOperand offset"' failed.
; diagnostic: MachineInstr.cpp:1503: bool MemOperandsHaveAlias(const llvm::MachineFrameInfo&, llvm::BatchAAResults*, bool, const llvm::MachineMemOperand*, const llvm::MachineMemOperand*): Assertion `(OffsetA >= 0) && "Negative MachineMemOperand offset"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/MemOperandsHaveAlias | (OffsetA >= 0) && "Negative MachineMemOperand offset"
; size: 2
; accepted: yes
; note: lxvd2x gets a memory operand with a negative offset, which alias analysis rejects

declare <2 x double> @llvm.ppc.vsx.lxvd2x(ptr)

define void @f(ptr %a0) {
b0:
  %v0 = call <2 x double> @llvm.ppc.vsx.lxvd2x(ptr %a0)
  %m1 = getelementptr i8, ptr %a0, i32 64
  store <2 x double> %v0, ptr %m1, align 16
  ret void
}
