; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r5 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0x40fbe0de), but got <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de).
; compiler: LLVM 22.1.0
; signature: mips/execution [llvm.fabs on vector]
; evidence: input: distinct pointers: %a0 = <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de)
; evidence: expected: <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0x40fbe0de)
; evidence: actual: <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de)
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With MSA, fabs of a vector becomes FMAX_A, which keeps the sign

declare <4 x float> @llvm.fabs.v4f32(<4 x float>)

define <4 x float> @f(<4 x float> %a0) {
b0:
  %v0 = call <4 x float> @llvm.fabs.v4f32(<4 x float> %a0)
  ret <4 x float> %v0
}
