; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; summary: The compiler failed an assertion: AArch64FrameLowering.cpp:1903: void computeCalleeSaveRegisterPairs(const llvm::AArch64FrameLowering&, llvm::MachineFunction&, llvm::ArrayRef<llvm::CalleeSavedInfo>, const llvm::TargetRegisterInfo*, llvm::SmallVectorImpl<{anonymous}::RegPairInfo>&, bool): Assertion `...
; diagnostic: AArch64FrameLowering.cpp:1903: void computeCalleeSaveRegisterPairs(const llvm::AArch64FrameLowering&, llvm::MachineFunction&, llvm::ArrayRef<llvm::CalleeSavedInfo>, const llvm::TargetRegisterInfo*, llvm::SmallVectorImpl<{anonymous}::RegPairInfo>&, bool): Assertion `(!RPI.isPaired() || (!RPI.isScalab...
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/computeCalleeSaveRegisterPairs | (!RPI.isPaired() || (!RPI.isScalable() && RPI.Offset >= -64 && RPI.Offset <= 63) || (RPI.isScalable() && RPI.Offset >= -256 && RPI.Offset <= 255)) && "Offset out of bounds for LDP/STP immediate"
; size: 3
; accepted: yes
; note: A preserve_allcc function with a patch point saves registers at an offset out of range https://github.com/llvm/llvm-project/issues/204564

declare void @h0()
declare void @h1(i7, i256, ptr)
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

define preserve_allcc void @f(i256 %a0, i7 %a1, i32 %a2, ptr %a3) {
b0:
  call void @h0()
  call void @h1(i7 %a1, i256 %a0, ptr %a3)
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 176, i32 64, ptr null, i32 4, i32 -1498256831, i32 0, i32 %a2, i32 16777217)
  ret void
}
