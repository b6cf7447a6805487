; RUN: llc -mtriple=armv7-unknown-linux-gnueabihf -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory of argument 1 of call 1 (@h0), from byte 4 wrong: expected 02 8e, but got a5 a5.
; compiler: LLVM 22.1.0
; signature: arm/execution [byval]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42 02 8e
; evidence: expected: 02 8e
; evidence: actual: a5 a5
; evidence: run by: the embedded emulator
; evidence: with qemu-arm: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: The last two bytes of an unaligned 6-byte byval are stored over a saved register, and not passed in r1

declare void @h0(ptr byval(<{ i32, i16 }>))

define void @f(ptr %a0) {
b0:
  call void @h0(ptr byval(<{ i32, i16 }>) %a0)
  ret void
}
