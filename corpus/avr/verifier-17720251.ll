; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: avr/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After Instruction Selection
; size: 2
; accepted: yes
; note: A variable shift splits a block inside a call sequence and loses its frame size

declare void @h0(ptr, i33, i16, i8, i8, i33)

define void @f(ptr %a0, i16 %a1) {
b0:
  %v0 = shl i16 %a1, %a1
  call addrspace(1) void @h0(ptr %a0, i33 0, i16 %v0, i8 0, i8 0, i33 0)
  ret void
}
