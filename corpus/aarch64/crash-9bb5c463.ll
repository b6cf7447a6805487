; RUN: llc -mtriple=aarch64-pc-windows-msvc -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: SelectionDAG.cpp:6646: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `VT.isInteger() && N1.getValueType().isInteger() && "Invalid ANY_EXTEND!"' failed.
; diagnostic: SelectionDAG.cpp:6646: llvm::SDValue llvm::SelectionDAG::getNode(unsigned int, const llvm::SDLoc&, llvm::EVT, llvm::SDValue, llvm::SDNodeFlags): Assertion `VT.isInteger() && N1.getValueType().isInteger() && "Invalid ANY_EXTEND!"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/getNode | VT.isInteger() && N1.getValueType().isInteger() && "Invalid ANY_EXTEND!"
; size: 1
; accepted: yes
; note: On Windows, a half argument of a variadic call is extended as if it were an integer

declare void @h0(half, ...)

define void @f() {
b0:
  call void (half, ...) @h0(half zeroinitializer)
  ret void
}
