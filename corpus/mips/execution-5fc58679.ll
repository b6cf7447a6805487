; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r5 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <2 x i64> (0x629f6fbed82c07c9, 0xe3e70682c2094ca8), but got <2 x i64> (0x629f6fbad82c07cd, 0xe3e70686c2094cac).
; compiler: LLVM 22.1.0
; signature: mips/execution [xor on vector]
; evidence: input: distinct pointers: %a0 = <2 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac)
; evidence: expected: <2 x i64> (0x629f6fbed82c07c9, 0xe3e70682c2094ca8)
; evidence: actual: <2 x i64> (0x629f6fbad82c07cd, 0xe3e70686c2094cac)
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With MSA on big-endian O32, a splat of an i64 constant has its words exchanged

define <2 x i64> @f(<2 x i64> %a0) {
b0:
  %v0 = xor <2 x i64> %a0, <i64 4, i64 4>
  ret <2 x i64> %v0
}
