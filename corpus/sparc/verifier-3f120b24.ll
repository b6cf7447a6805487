; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: sparc/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After Instruction Selection
; size: 2
; accepted: yes
; note: A compare splits a block inside a call sequence and loses its frame size

declare void @h1(<2 x i1>, i32, <2 x i16>, <2 x float>)

define void @f(<2 x i16> %a0, <2 x float> %a1) {
b0:
  %v0 = icmp sge <2 x i16> zeroinitializer, %a0
  call void @h1(<2 x i1> %v0, i32 0, <2 x i16> zeroinitializer, <2 x float> %a1)
  ret void
}
