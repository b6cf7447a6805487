; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects CALL64pcrel32 after Prologue/Epilogue Insertion & Frame Finalization: Bad machine code: Using an undefined physical register. An instruction reads a physical register that has no live definition in its block and is not live-in.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: x86/verifier/verifier/Using an undefined physical register | After Prologue/Epilogue Insertion & Frame Finalization
; size: 1
; accepted: yes
; note: A preserve_allcc function reads an argument register after saving it has killed it

declare void @h0(float)

define preserve_allcc void @f(float %a0) {
b0:
  call void @h0(float %a0)
  ret void
}
