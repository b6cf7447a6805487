; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -mcpu=core2 -pre-RA-sched=list-ilp -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after X86 cmov Conversion: Bad machine code: Call frame size on entry does not match value computed from predecessor. A block starts inside a call sequence, and does not record the size of its frame.
; diagnostic: Bad machine code: Call frame size on entry does not match value computed from predecessor
; compiler: LLVM 22.1.0
; signature: x86/verifier/verifier/Call frame size on entry does not match value computed from predecessor | After X86 cmov Conversion
; size: 5
; accepted: yes
; note: With -pre-RA-sched=list-ilp, cmov conversion splits a block inside a call sequence and loses its frame size

define void @f(i128 %a0, ptr %a1, ptr %a2, i1 %a3) {
b0:
  br label %b1
b1:
  %v0 = icmp sgt i128 %a0, 0
  %v1 = select i1 %v0, ptr %a1, ptr %a2
  call void %v1(i32 0)
  br i1 %a3, label %b1, label %b2
b2:
  ret void
}
