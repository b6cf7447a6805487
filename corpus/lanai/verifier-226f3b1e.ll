; RUN: llc -mtriple=lanai-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects ADD_I_LO after Prologue/Epilogue Insertion & Frame Finalization: Bad machine code: Expected a register operand. An instruction's operands differ from its (outs) and (ins).
; diagnostic: Bad machine code: Expected a register operand.
; compiler: LLVM 22.1.0
; signature: lanai/verifier/verifier/Expected a register operand. | After Prologue/Epilogue Insertion & Frame Finalization [alloca]
; size: 5
; accepted: yes
; note: A large, over-aligned frame gives an instruction an immediate where a register is needed

define void @f() {
b0:
  %v0 = alloca [128 x i8], align 8
  %v1 = alloca [128 x i8], align 16
  %v2 = alloca [192 x i8], align 64
  %v3 = alloca [192 x i8], align 8
  store i1 false, ptr %v0, align 1
  ret void
}
