; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: AArch64FrameLowering.cpp:1861: void computeCalleeSaveRegisterPairs(const llvm::AArch64FrameLowering&, llvm::MachineFunction&, llvm::ArrayRef<llvm::CalleeSavedInfo>, const llvm::TargetRegisterInfo*, llvm::SmallVectorImpl<{anonymous}::RegPairInfo>&, bool): Assertion `...
; diagnostic: AArch64FrameLowering.cpp:1861: void computeCalleeSaveRegisterPairs(const llvm::AArch64FrameLowering&, llvm::MachineFunction&, llvm::ArrayRef<llvm::CalleeSavedInfo>, const llvm::TargetRegisterInfo*, llvm::SmallVectorImpl<{anonymous}::RegPairInfo>&, bool): Assertion `OffsetPre % Scale == 0' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/computeCalleeSaveRegisterPairs | OffsetPre % Scale == 0
; size: 2
; accepted: yes
; note: A preserve_allcc function saves vector registers at a misaligned offset

declare preserve_allcc void @h2()
declare void @callee0(<8 x i16>)

define preserve_allcc void @f(<8 x i16> %a0) {
b0:
  call preserve_allcc void @h2()
  call void @callee0(<8 x i16> %a0)
  ret void
}
