; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O0 -mcpu=x86-64-v3 -mattr=+ndd,+egpr,+ccmp,+cf -fast-isel -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects VMOVSDmr after Instruction Selection: Bad machine code: Illegal virtual register for instruction. A register is not of the class that the instruction's operand needs. Expected a GR64_NOREX2 register, but got a GR64 register.
; diagnostic: Bad machine code: Illegal virtual register for instruction
; compiler: LLVM 22.1.0
; signature: x86/verifier/verifier/Illegal virtual register for instruction | VMOVSD | After Instruction Selection [ret, store] under FastISel
; size: 1
; accepted: yes
; note: With APX, FastISel gives an instruction with a VEX prefix an extended register

define void @f(ptr %a0) {
b0:
  store double zeroinitializer, ptr %a0, align 8
  ret void
}
