; RUN: llc -mtriple=ve-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects ORri after Post-RA pseudo instruction expansion pass: Bad machine code: Using an undefined physical register. An instruction reads a physical register that has no live definition in its block and is not live-in.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: ve/verifier/verifier/Using an undefined physical register | After Post-RA pseudo instruction expansion pass
; size: 1
; accepted: yes
; note: A function that makes a call reads an undefined register once its pseudos are expanded

declare void @h0()

define void @f() {
b0:
  call void @h0()
  ret void
}
