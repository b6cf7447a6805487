; RUN: llc -mtriple=nvptx64-nvidia-cuda -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: NVPTXISelLowering.cpp:1251: std::string llvm::NVPTXTargetLowering::getPrototype(const llvm::DataLayout&, llvm::Type*, const ArgListTy&, const llvm::SmallVectorImpl<llvm::ISD::OutputArg>&, std::optional<unsigned int>, const llvm::CallBase&, unsigned int) const: Asser...
; diagnostic: NVPTXISelLowering.cpp:1251: std::string llvm::NVPTXTargetLowering::getPrototype(const llvm::DataLayout&, llvm::Type*, const ArgListTy&, const llvm::SmallVectorImpl<llvm::ISD::OutputArg>&, std::optional<unsigned int>, const llvm::CallBase&, unsigned int) const: Assertion `(getValueType(DL, Ty) == Arg...
; compiler: LLVM 22.1.0
; signature: nvptx/crash/assertion/getPrototype | (getValueType(DL, Ty) == ArgOuts[0].VT || (getValueType(DL, Ty) == MVT::i8 && ArgOuts[0].VT == MVT::i16)) && "type mismatch between callee prototype and arguments"
; size: 1
; accepted: yes
; note: An i7 argument of an indirect call does not match the prototype

define void @f(ptr %a0) {
b0:
  call void %a0(i7 0)
  ret void
}
