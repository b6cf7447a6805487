; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mcpu=atom -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects LEA32r after X86 LEA Fixup: Bad machine code: Illegal physical register for instruction. A register is not of the class that the instruction's operand needs. $edi is not a GR64 register.
; diagnostic: Bad machine code: Illegal physical register for instruction
; compiler: LLVM 22.1.0
; signature: x86/verifier/verifier/Illegal physical register for instruction | After X86 LEA Fixup
; size: 5
; accepted: yes
; note: On Atom, the LEA fixup builds LEA32r with a register of the wrong class

define void @f(i32 %a0) {
b0:
  switch i32 %a0, label %b1 [
    i32 0, label %b2
    i32 27, label %b3
    i32 30, label %b4
    i32 33, label %b5
  ]
b1:
  ret void
b2:
  ret void
b3:
  ret void
b4:
  ret void
b5:
  ret void
}
