; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=cortex-a53 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0+7 on return wrong: expected 00 00 00 00 00 00 00 00 01, but got 01 00 00 00 00 00 00 00 00.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [atomic store on wide integer]
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: expected: 00 00 00 00 00 00 00 00 01
; evidence: actual: 01 00 00 00 00 00 00 00 00
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On big-endian, an i128 atomic that uses LDXP and STXP swaps its halves

define void @f(ptr %a0) {
b0:
  store atomic i128 1, ptr %a0 monotonic, align 16
  ret void
}
