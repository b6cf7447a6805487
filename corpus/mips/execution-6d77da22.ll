; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r5 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x float> (0x0, 0x0, 0x0, 0x0), but got <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de).
; compiler: LLVM 22.1.0
; signature: mips/execution [llvm.fma on vector]
; evidence: input: distinct pointers: %a0 = <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de)
; evidence: expected: <4 x float> (0x0, 0x0, 0x0, 0x0)
; evidence: actual: <4 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de)
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With MSA, fma multiplies its second and third operands and adds the first

declare <4 x float> @llvm.fma.v4f32(<4 x float>, <4 x float>, <4 x float>)

define <4 x float> @f(<4 x float> %a0) {
b0:
  %v0 = call <4 x float> @llvm.fma.v4f32(<4 x float> zeroinitializer, <4 x float> %a0, <4 x float> zeroinitializer)
  ret <4 x float> %v0
}
