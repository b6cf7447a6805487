; RUN: llc -mtriple=lanai-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects LDW_RI after Lanai Delay Slot Filler: Bad machine code: Non-terminator instruction after the first terminator. An instruction that is not flagged isTerminator follows one that is.
; diagnostic: Bad machine code: Non-terminator instruction after the first terminator
; compiler: LLVM 22.1.0
; signature: lanai/verifier/verifier/Non-terminator instruction after the first terminator | After Lanai Delay Slot Filler
; size: 0
; accepted: yes
; note: The delay slot filler puts an instruction after the return

define void @f() {
b0:
  ret void
}
