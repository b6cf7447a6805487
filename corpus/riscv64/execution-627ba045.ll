; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x i16> (0x67a9, 0xeb11, 0xc8a7, 0xd471), but got <4 x i16> (0x4248, 0xf728, 0x82e2, 0x7c65).
; compiler: LLVM 22.1.0
; signature: riscv/execution/result/aggregate float vector
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = { double, <4 x i16>, <4 x i16>, double } (0xc03e3e70c2094cac, 0x4248, 0xf728, 0x82e2, 0x7c65, 0x67a9, 0xeb11, 0xc8a7, 0xd471, 0xc017a024f7c1bd87)
; evidence: expected: <4 x i16> (0x67a9, 0xeb11, 0xc8a7, 0xd471)
; evidence: actual: <4 x i16> (0x4248, 0xf728, 0x82e2, 0x7c65)
; evidence: run by: the embedded emulator
; evidence: with qemu-riscv64 with 128-bit vectors: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Members of one aggregate argument that go by reference are passed on top of each other

define <4 x i16> @f({ double, <4 x i16>, <4 x i16>, double } %a0) {
b0:
  %v0 = extractvalue { double, <4 x i16>, <4 x i16>, double } %a0, 2
  ret <4 x i16> %v0
}
