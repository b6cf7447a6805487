; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=a64fx -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <1 x i16> 0xd8, but got <1 x i16> 0xd800.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [zext on vector]
; evidence: input: distinct pointers: %a0 = <1 x i8> 0xd8
; evidence: expected: <1 x i16> 0xd8
; evidence: actual: <1 x i16> 0xd800
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On big-endian, zext of <1 x i8> puts the byte in the upper half

define <1 x i16> @f(<1 x i8> %a0) {
b0:
  %v0 = zext <1 x i8> %a0 to <1 x i16>
  ret <1 x i16> %v0
}
