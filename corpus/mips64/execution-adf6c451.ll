; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <8 x i16> (0x6c16, 0x0, 0x6104, 0x1, 0x35d5, 0x0, 0x2124, 0x1), but got <8 x i16> (0x1, 0x314f, 0x1, 0x71f3, 0x0, 0x52e, 0x0, 0x7b94).
; compiler: LLVM 22.1.0
; signature: mips/execution [lshr on vector]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = <8 x i16> (0xd82c, 0x629f, 0xc209, 0xe3e7, 0x6baa, 0xa5d, 0x4248, 0xf728)
; evidence: expected: <8 x i16> (0x6c16, 0x0, 0x6104, 0x1, 0x35d5, 0x0, 0x2124, 0x1)
; evidence: actual: <8 x i16> (0x1, 0x314f, 0x1, 0x71f3, 0x0, 0x52e, 0x0, 0x7b94)
; evidence: run by: qemu-mips64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With MSA on big-endian, a constant vector that is filled from wider lanes has its lanes exchanged

define <8 x i16> @f(<8 x i16> %a0) {
b0:
  %v0 = lshr <8 x i16> %a0, <i16 1, i16 15, i16 1, i16 15, i16 1, i16 15, i16 1, i16 15>
  ret <8 x i16> %v0
}
