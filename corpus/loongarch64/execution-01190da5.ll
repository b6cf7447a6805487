; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -mattr=+d,-lsx -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <8 x bfloat> (0x41a0, 0x41f8, 0x4cc4, 0x4f80, 0x41d0, 0x41c8, 0x4c80, 0x4f7f), but got <8 x bfloat> (0x41a0, 0x41f8, 0x4cc4, 0x4f80, 0x41d0, 0x41c8, 0x4c80, 0x4f80).
; compiler: LLVM 22.1.0
; signature: loongarch/execution [uitofp on bfloat, vector]
; evidence: input: distinct pointers, telling values: %a0 = <8 x i32> (0x14, 0x1f, 0x61c0000, 0xffffffff, 0x1a, 0x19, 0x4000000, 0xff7fffff)
; evidence: expected: <8 x bfloat> (0x41a0, 0x41f8, 0x4cc4, 0x4f80, 0x41d0, 0x41c8, 0x4c80, 0x4f7f)
; evidence: actual: <8 x bfloat> (0x41a0, 0x41f8, 0x4cc4, 0x4f80, 0x41d0, 0x41c8, 0x4c80, 0x4f80)
; evidence: run by: qemu-loongarch64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: uitofp to bfloat rounds twice: to float, and then to bfloat

define <8 x bfloat> @f(<8 x i32> %a0) {
b0:
  %v0 = uitofp <8 x i32> %a0 to <8 x bfloat>
  ret <8 x bfloat> %v0
}
