; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory of argument 1 of call 1 (@h0), from byte 0 wrong: expected 00 00 00 00, but got c3 9f af 42.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/argument/byval
; proof: It goes wrong when the machine pass 'postmisched' runs: it is right with -opt-bisect-limit=46, and wrong with 47.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42 02 8e f1 0f
; evidence: expected: 00 00 00 00
; evidence: actual: c3 9f af 42
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with GlobalISel: as expected
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 2
; accepted: yes
; note: A byval parameter is copied for a call before a store to it

declare void @h0(ptr byval([4 x i16]))
define void @f(ptr byval([4 x i16]) align 2 %a0) {
b0:
  store i32 0, ptr %a0, align 2
  call void @h0(ptr byval([4 x i16]) %a0)
  ret void
}
