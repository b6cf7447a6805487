; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <1 x i8> 0xfd, but got <1 x i8> 0xd.
; compiler: LLVM 22.1.0
; signature: riscv/execution/result/ashr one-lane
; evidence: input: distinct pointers: %a0 = <1 x i8> 0xd8
; evidence: expected: <1 x i8> 0xfd
; evidence: actual: <1 x i8> 0xd
; evidence: run by: the embedded emulator
; evidence: with qemu-riscv64 with 128-bit vectors: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A right shift of a <1 x i8> argument does not extend it first

define <1 x i8> @f(<1 x i8> %a0) {
b0:
  %v0 = ashr <1 x i8> %a0, <i8 4>
  ret <1 x i8> %v0
}
