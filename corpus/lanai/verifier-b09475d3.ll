; RUN: llc -mtriple=lanai-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects CALL after Lanai Delay Slot Filler: Bad machine code: Using an undefined physical register. An instruction reads a physical register that has no live definition in its block and is not live-in.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: lanai/verifier/verifier/Using an undefined physical register | After Lanai Delay Slot Filler
; alias: lanai/verifier/verifier/Non-terminator instruction after the first terminator | After Lanai Delay Slot Filler
; size: 1
; accepted: yes
; note: The delay slot filler leaves a call reading an undefined register https://github.com/llvm/llvm-project/pull/206192

define i32 @f(i32 %a0, i32 %a1) {
b0:
  %v0 = udiv i32 %a1, %a0
  ret i32 %v0
}
