; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O0 -fast-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-agreement
; kind: wrong code, shown by a run
; summary: For the signature preserve_nonecc void (ptr), the caller puts argument 1 (ptr) in $x0, and the callee takes it from $x20. The caller is FastISel's, and the callee SelectionDAG's.
; compiler: LLVM 22.1.0
; signature: aarch64/call-agreement/different-place/argument [preserve_nonecc] under FastISel
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: expected: ptr 0x800100
; evidence: actual: ptr 0x5ac3e1975ac3e1db
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: wrong in another way (argument 1 of call 1 (@h): ptr 0x5ac3e1975ac3e101)
; evidence: with SelectionDAG: as expected
; evidence: with GlobalISel: as expected
; size: 1
; accepted: yes
; note: FastISel calls a preserve_nonecc function with the registers of the C convention

declare preserve_nonecc void @h(ptr)

define void @f(ptr %a0) {
b0:
  call preserve_nonecc void @h(ptr %a0)
  ret void
}
