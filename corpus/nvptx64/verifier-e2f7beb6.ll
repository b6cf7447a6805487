; RUN: llc -mtriple=nvptx64-nvidia-cuda -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects MOV64_PARAM after Instruction Selection: Bad machine code: Expected a register operand. An instruction's operands differ from its (outs) and (ins).
; diagnostic: Bad machine code: Expected a register operand.
; compiler: LLVM 22.1.0
; signature: nvptx/verifier/verifier/Expected a register operand. | MOV_PARAM | After Instruction Selection
; size: 1
; accepted: yes
; note: Taking a byval parameter's address gives a move with a symbol for a register

declare void @h1(ptr)

define void @f(ptr byval([1 x i8]) %a0) {
b0:
  call void @h1(ptr %a0)
  ret void
}
