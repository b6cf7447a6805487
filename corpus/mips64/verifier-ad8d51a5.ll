; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mcpu=mips3 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: mips/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After Instruction Selection
; size: 2
; accepted: yes
; note: A select splits a block inside a call sequence and loses its frame size

declare i8 @llvm.smax.i8(i8, i8)
declare void @h2(i8, i8, i8, i8, i8, i8, ptr, i8, i8)

define void @f(ptr %a0, i8 %a1) {
b0:
  %v0 = call i8 @llvm.smax.i8(i8 0, i8 %a1)
  call void @h2(i8 0, i8 0, i8 0, i8 0, i8 0, i8 %v0, ptr %a0, i8 0, i8 0)
  ret void
}
