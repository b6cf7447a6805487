; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mattr=+ndd,+egpr,+ccmp,+cf -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects MOV32ri64 after Peephole Optimizations: Bad machine code: Illegal virtual register for instruction. A register is not of the class that the instruction's operand needs. Expected a GR64_NOREX2 register, but got a GR64 register.
; diagnostic: Bad machine code: Illegal virtual register for instruction
; compiler: LLVM 22.1.0
; signature: x86/verifier/verifier/Illegal virtual register for instruction | After Peephole Optimizations
; size: 3
; accepted: yes
; note: With APX, a peephole gives a 32-bit move of a constant a 64-bit register

define <2 x i128> @f(i1 %a0) {
b0:
  br i1 %a0, label %b2, label %b1
b1:
  br label %b2
b2:
  %v0 = phi <2 x i128> [ zeroinitializer, %b0 ], [ <i128 2, i128 2>, %b1 ]
  ret <2 x i128> %v0
}
