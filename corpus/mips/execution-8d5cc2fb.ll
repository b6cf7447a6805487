; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code gets the memory at %a1+66 on return wrong: expected 00, but got ff.
; compiler: LLVM 22.1.0
; signature: mips/execution/memory/atomic atomicrmw
; evidence: input: distinct pointers, small values: %a0 = i8 0xff, %a1 = ptr 0x800100
; evidence: memory: %a1+66 holds 00
; evidence: expected: 00
; evidence: actual: ff
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A narrow atomicrmw max compares an operand that is not sign-extended

define void @f(i8 %a0, ptr %a1) {
b0:
  %m1 = getelementptr i8, ptr %a1, i32 66
  %v0 = atomicrmw max ptr %m1, i8 %a0 monotonic, align 1
  ret void
}
