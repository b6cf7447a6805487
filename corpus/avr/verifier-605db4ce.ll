; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects CPIRdK after Instruction Selection: Bad machine code: Illegal physical register for instruction. A register is not of the class that the instruction's operand needs. $r1 is not a LD8 register.
; diagnostic: Bad machine code: Illegal physical register for instruction
; compiler: LLVM 22.1.0
; signature: avr/verifier/verifier/Illegal physical register for instruction | CPIRdK | After Instruction Selection [and, icmp]
; size: 2
; accepted: yes
; note: A test of one bit compares a register that CPI cannot take

define i1 @f(i16 %a0) {
b0:
  %v0 = and i16 %a0, 4096
  %v1 = icmp sge i16 0, %v0
  ret i1 %v1
}
