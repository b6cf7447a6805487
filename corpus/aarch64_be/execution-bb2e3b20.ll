; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=apple-m1 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <6 x bfloat> (0x4226, nan, 0xbf80, 0xbfa0, 0x3f00, nan), but got <6 x bfloat> (0x4227, nan, 0xbf80, 0xbfa0, 0x3f00, nan).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [fadd on bfloat, vector]
; evidence: input: distinct pointers, small values: %a0 = <6 x bfloat> (0x4221, nan, 0x3f80, 0xbfa0, 0x3f00, nan), %a1 = <6 x bfloat> (0x3fb0, 0x7f80, 0xc000, 0x0, 0x0, 0xbf80)
; evidence: expected: <6 x bfloat> (0x4226, nan, 0xbf80, 0xbfa0, 0x3f00, nan)
; evidence: actual: <6 x bfloat> (0x4227, nan, 0xbf80, 0xbfa0, 0x3f00, nan)
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A wide bfloat vector sum takes the bit that breaks a rounding tie from an operand, not from the sum

define <6 x bfloat> @f(<6 x bfloat> %a0, <6 x bfloat> %a1) {
b0:
  %v0 = fadd <6 x bfloat> %a0, %a1
  ret <6 x bfloat> %v0
}
