; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0+33 on return wrong: expected 00, but got ff.
; compiler: LLVM 22.1.0
; signature: powerpc/execution/memory/aggregate atomic atomicrmw cmpxchg
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers, telling values: %a0 = ptr 0x800100, %a1 = i8 0xff
; evidence: memory: %a0+33 holds 00
; evidence: expected: 00
; evidence: actual: ff
; evidence: run by: the embedded emulator
; evidence: with qemu-ppc: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 3
; accepted: yes
; note: A narrow atomicrmw umin compares an operand whose upper bits are not cleared

define void @f(ptr %a0, i8 %a1) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 33
  %v0 = cmpxchg ptr %m1, i8 0, i8 %a1 monotonic monotonic, align 1
  %v1 = extractvalue { i8, i1 } %v0, 0
  %m2 = getelementptr i8, ptr %a0, i32 33
  %v2 = atomicrmw umin ptr %m2, i8 %v1 monotonic, align 1
  ret void
}
