; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Unknown RegisterClass! It was in PPCFrameLowering::processFunctionBeforeFrameFinalized, called from PEIImpl::run, called from PEILegacy::runOnMachineFunction.
; diagnostic: Unknown RegisterClass!
; compiler: LLVM 22.1.0
; signature: powerpc/crash/unreachable/PPCFrameLowering.cpp | Unknown RegisterClass!
; size: 1
; accepted: yes
; note: On pwr10, a coldcc function saves a register of an unknown class

declare void @h0()

define coldcc void @f() {
b0:
  call void @h0()
  ret void
}
