; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mcpu=sapphirerapids -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: X86ISelLowering.cpp:13105: llvm::SDValue lowerShuffleAsTruncBroadcast(const llvm::SDLoc&, llvm::MVT, llvm::SDValue, int, const llvm::X86Subtarget&, llvm::SelectionDAG&): Assertion `V0VT.isVector() && "Unexpected non-vector vector-sized value!"' failed.
; diagnostic: X86ISelLowering.cpp:13105: llvm::SDValue lowerShuffleAsTruncBroadcast(const llvm::SDLoc&, llvm::MVT, llvm::SDValue, int, const llvm::X86Subtarget&, llvm::SelectionDAG&): Assertion `V0VT.isVector() && "Unexpected non-vector vector-sized value!"' failed.
; compiler: LLVM 22.1.0
; signature: x86/crash/assertion/lowerShuffleAsTruncBroadcast | V0VT.isVector() && "Unexpected non-vector vector-sized value!"
; size: 2
; accepted: yes
; note: A shuffle of a bitcast fp128 takes its source for a vector

declare i32 @llvm.vector.reduce.smax.v4i32(<4 x i32>)

define i32 @f(fp128 %a0) {
b0:
  %v0 = bitcast fp128 %a0 to <4 x i32>
  %v1 = call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> %v0)
  ret i32 %v1
}
