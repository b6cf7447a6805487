; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mcpu=a64fx -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected bfloat 0x6091, but got bfloat 0x6090.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [llvm.fma on bfloat]
; evidence: input: distinct pointers, telling values: %a0 = bfloat 0x5008
; evidence: expected: bfloat 0x6091
; evidence: actual: bfloat 0x6090
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: fma of bfloat is computed in float, and so rounds twice

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)

define bfloat @f(bfloat %a0) {
b0:
  %v0 = call bfloat @llvm.fma.bf16(bfloat %a0, bfloat %a0, bfloat %a0)
  ret bfloat %v0
}
