; RUN: llc -mtriple=xcore-unknown-unknown -O2 -pre-RA-sched=list-hybrid -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: xcore/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After Instruction Selection
; size: 2
; accepted: yes
; note: With -pre-RA-sched=list-hybrid, a select splits a block inside a call sequence and loses its frame size

define i96 @f(i96 %a0) {
b0:
  %v0 = sub i96 0, %a0
  %v1 = sdiv i96 %v0, 5
  ret i96 %v1
}
