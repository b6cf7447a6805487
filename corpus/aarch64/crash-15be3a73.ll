; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: AArch64MachineFunctionInfo.h:418: unsigned int llvm::AArch64FunctionInfo::getCalleeSavedStackSize(const llvm::MachineFrameInfo&) const: Assertion `(!HasCalleeSavedStackSize || getCalleeSavedStackSize() == Size) && "Invalid size calculated for callee saves"' failed.
; diagnostic: AArch64MachineFunctionInfo.h:418: unsigned int llvm::AArch64FunctionInfo::getCalleeSavedStackSize(const llvm::MachineFrameInfo&) const: Assertion `(!HasCalleeSavedStackSize || getCalleeSavedStackSize() == Size) && "Invalid size calculated for callee saves"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/getCalleeSavedStackSize | (!HasCalleeSavedStackSize || getCalleeSavedStackSize() == Size) && "Invalid size calculated for callee saves" | AArch64FunctionInfo::getCalleeSavedStackSize | AArch64FrameLowering::getFPOffset | AArch64FrameLowering::resolveFrameOffsetReference [preserve_allcc]
; size: 1
; accepted: yes
; note: A preserve_allcc function with vector arguments gets two sizes for its saved registers

declare void @h2(<32 x i8>, <32 x i8>, float, <16 x i8>, <32 x i8>)

define preserve_allcc void @f(float %a0, <16 x i8> %a1, <32 x i8> %a2, <32 x i8> %a3, float %a4, <32 x i8> %a5) {
b0:
  call void @h2(<32 x i8> %a2, <32 x i8> %a3, float zeroinitializer, <16 x i8> zeroinitializer, <32 x i8> %a5)
  ret void
}
