; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0+2 on return wrong: expected af 42, but got 50 bd.
; compiler: LLVM 22.1.0
; signature: riscv/execution/memory/atomic atomicrmw
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = i16 0xd82c
; evidence: memory: %a0 holds c3 9f
; evidence: expected: af 42
; evidence: actual: 50 bd
; evidence: run by: the embedded emulator
; evidence: with qemu-riscv64 with 128-bit vectors: the same
; evidence: with GlobalISel: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A narrow argument of an atomic library call is not extended as the ABI demands

define void @f(ptr %a0, i16 %a1) {
b0:
  %v0 = atomicrmw xor ptr %a0, i16 %a1 monotonic, align 2
  ret void
}
