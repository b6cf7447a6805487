; RUN: llc -mtriple=avr-unknown-unknown -O2 -mcpu=attiny85 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects STDPtrQRr after AVR pseudo instruction expansion pass: Bad machine code: Using an undefined physical register. An instruction reads a physical register that has no live definition in its block and is not live-in.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: avr/verifier/verifier/Using an undefined physical register | After AVR pseudo instruction expansion pass
; size: 7
; accepted: yes
; note: On attiny85, an expanded store reads an undefined register

declare void @callee0(i64)

define void @f(ptr %a0, i65 %a1, i64 %a2) {
b0:
  store i64 0, ptr %a0, align 8
  %m1 = getelementptr i8, ptr %a0, i32 112
  store i65 %a1, ptr %m1, align 16
  call addrspace(1) void @callee0(i64 %a2)
  %v0 = icmp eq i64 %a2, 0
  br i1 %v0, label %b1, label %b2
b1:
  unreachable
b2:
  %m2 = getelementptr i8, ptr %a0, i32 112
  store i65 %a1, ptr %m2, align 16
  ret void
}
