; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a1+66 on return wrong: expected 4a, but got d8.
; compiler: LLVM 22.1.0
; signature: mips/execution/memory/atomic atomicrmw
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = i8 0xd8, %a1 = ptr 0x800100
; evidence: memory: %a1+66 holds 4a
; evidence: expected: 4a
; evidence: actual: d8
; evidence: run by: the embedded emulator
; evidence: with qemu-mips: the same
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
