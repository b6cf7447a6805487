; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets argument 1 of call 1 (@h0) wrong: expected i96 0x0, but got i96 0xc2094cac629f6fbe00000000.
; compiler: LLVM 22.1.0
; signature: mips/execution/argument/inreg wide-integer
; evidence: input: distinct pointers: %a0 = i96 0xc2094cac629f6fbed82c07cd
; evidence: expected: i96 0x0
; evidence: actual: i96 0xc2094cac629f6fbe00000000
; evidence: run by: the embedded emulator
; evidence: with qemu-mips: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A function ignores an inreg integer argument that is wider than a register

declare void @h0(i96 inreg)

define void @f(i96 %a0) {
b0:
  call void @h0(i96 inreg 0)
  ret void
}
