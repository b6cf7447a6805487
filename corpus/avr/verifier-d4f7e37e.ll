; RUN: llc -mtriple=avr-unknown-unknown -O0 -fast-isel=false -global-isel=false -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects SBCRdRr after Fast Register Allocator: Bad machine code: Tied physical registers must match.
; diagnostic: Bad machine code: Tied physical registers must match.
; compiler: LLVM 22.1.0
; signature: avr/verifier/verifier/Tied physical registers must match. | After Fast Register Allocator
; size: 2
; accepted: yes
; note: At O0, an arithmetic shift of i48 gets different registers for tied operands

define void @f(i48 %a0, ptr %a1) {
b0:
  %v0 = ashr i48 %a0, 47
  store i48 %v0, ptr %a1, align 8
  ret void
}
