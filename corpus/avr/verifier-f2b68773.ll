; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects STPtrRr after Instruction Selection: Bad machine code: Using a killed virtual register.
; diagnostic: Bad machine code: Using a killed virtual register
; compiler: LLVM 22.1.0
; signature: avr/verifier/verifier/Using a killed virtual register | STPtrRr | After Instruction Selection
; size: 1
; accepted: yes
; note: atomicrmw uses its address register after killing it

define void @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 67
  %v0 = atomicrmw and ptr %m1, i8 0 monotonic, align 1
  ret void
}
