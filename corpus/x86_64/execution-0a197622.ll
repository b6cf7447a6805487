; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0 on return wrong: expected d0, but got 01.
; compiler: LLVM 22.1.0
; signature: x86/execution/memory/byval preserve_nonecc
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3
; evidence: expected: d0
; evidence: actual: 01
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: preserve_nonecc passes a byval argument's own address and makes no copy https://github.com/llvm/llvm-project/pull/192300

declare preserve_nonecc void @h0(ptr byval([1 x i8]))

define void @f(ptr %a0) {
b0:
  call preserve_nonecc void @h0(ptr byval([1 x i8]) %a0)
  ret void
}
