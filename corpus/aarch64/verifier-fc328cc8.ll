; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -pre-RA-sched=list-ilp -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: aarch64/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After Instruction Selection
; size: 2
; accepted: yes
; note: With -pre-RA-sched=list-ilp, an fp128 select splits a block inside a call sequence and loses its frame size

declare void @callee0(i32, fp128, i1, i32, ptr, i32, i1, ptr, i32, ptr)

define void @f(fp128 %a0, ptr %a1, i1 %a2) {
b0:
  %v0 = select i1 %a2, fp128 %a0, fp128 zeroinitializer
  call void @callee0(i32 0, fp128 %v0, i1 false, i32 0, ptr %a1, i32 0, i1 false, ptr %a1, i32 0, ptr %a1)
  ret void
}
