; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r2 -mattr=+dsp -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i96 0x84129958c53edf7db0580f9a, but got i96 0x84129959c53edf7db0580f9a.
; compiler: LLVM 22.1.0
; signature: mips/execution [add on wide integer]
; evidence: input: distinct pointers: %a0 = i96 0xc2094cac629f6fbed82c07cd
; evidence: expected: i96 0x84129958c53edf7db0580f9a
; evidence: actual: i96 0x84129959c53edf7db0580f9a
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With DSP, the second carry of a wide addition is taken from ADDWC's signed overflow

define i96 @f(i96 %a0) {
b0:
  %v0 = add i96 %a0, %a0
  ret i96 %v0
}
