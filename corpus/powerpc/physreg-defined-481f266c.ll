; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -pre-RA-sched=list-ilp -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: physreg-defined
; kind: crash
; summary: ADDE in bb.3 reads $carry, but nothing in the block defines it and it is not live-in. Nothing before it in bb.3 leaves a value in $carry.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: powerpc/physreg-defined/no-definition/ADDE $carry
; alias: powerpc/verifier/verifier/Using an undefined physical register | ADDE | After Instruction Selection
; size: 2
; accepted: yes
; note: With -pre-RA-sched=list-ilp, an add with carry near an atomic loop reads an undefined carry

define <4 x i64> @f(ptr %a0, <4 x i64> %a1) {
b0:
  %v0 = atomicrmw umax ptr %a0, i32 0 monotonic, align 4
  %v1 = add <4 x i64> %a1, %a1
  ret <4 x i64> %v1
}
