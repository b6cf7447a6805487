; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:11228: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::SDVTList, llvm::ArrayRef<llvm::SDValue>, llvm::SDNodeFlags): Assertion `VTList.VTs[0].isFloatingPoint() && Ops[1].getValueType().isFloatingPoint() && "Invalid F...
; diagnostic: SelectionDAG.cpp:11228: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::SDVTList, llvm::ArrayRef<llvm::SDValue>, llvm::SDNodeFlags): Assertion `VTList.VTs[0].isFloatingPoint() && Ops[1].getValueType().isFloatingPoint() && "Invalid FP cast!"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/getNode | VTList.VTs[0].isFloatingPoint() && Ops[1].getValueType().isFloatingPoint() && "Invalid FP cast!"
; size: 1
; accepted: yes
; note: A strict fpext from bfloat to double builds an invalid cast

declare double @llvm.experimental.constrained.fpext.f64.bf16(bfloat, metadata)

define double @f() strictfp {
b0:
  %v0 = call double @llvm.experimental.constrained.fpext.f64.bf16(bfloat zeroinitializer, metadata !"fpexcept.maytrap") strictfp
  ret double %v0
}
