; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: msp430/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After Instruction Selection
; size: 2
; accepted: yes
; note: A compare splits a block inside a call sequence and loses its frame size

declare void @h0(i1, i1, i32, i16)

define void @f(i16 %a0) {
b0:
  %v0 = icmp sgt i16 %a0, 0
  call void @h0(i1 %v0, i1 false, i32 0, i16 0)
  ret void
}
