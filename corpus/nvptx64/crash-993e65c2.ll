; RUN: llc -mtriple=nvptx64-nvidia-cuda -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: NVPTXISelLowering.cpp:1507: llvm::NVPTXTargetLowering::LowerCall(llvm::TargetLowering::CallLoweringInfo&, llvm::SmallVectorImpl<llvm::SDValue>&) const::<lambda()>: Assertion `ArgOuts.size() == 1 && "We must pass only one value as non-array"' failed.
; diagnostic: NVPTXISelLowering.cpp:1507: llvm::NVPTXTargetLowering::LowerCall(llvm::TargetLowering::CallLoweringInfo&, llvm::SmallVectorImpl<llvm::SDValue>&) const::<lambda()>: Assertion `ArgOuts.size() == 1 && "We must pass only one value as non-array"' failed.
; compiler: LLVM 22.1.0
; signature: nvptx/crash/assertion/LowerCall | ArgOuts.size() == 1 && "We must pass only one value as non-array"
; size: 1
; accepted: yes
; note: An i96 argument is split where the call expects one value

declare void @callee0(i96)

define void @f() {
b0:
  call void @callee0(i96 0)
  ret void
}
