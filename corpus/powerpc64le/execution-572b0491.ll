; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x half> (0xd100, 0x5620, 0xd3c0, 0xcf40), but got <4 x half> (0x5ac0, 0x5620, 0x5a10, 0x5b18).
; compiler: LLVM 22.1.0
; signature: powerpc/execution [sitofp on half, vector]
; evidence: input: distinct pointers: %a0 = <4 x i8> (0xd8, 0x62, 0xc2, 0xe3)
; evidence: expected: <4 x half> (0xd100, 0x5620, 0xd3c0, 0xcf40)
; evidence: actual: <4 x half> (0x5ac0, 0x5620, 0x5a10, 0x5b18)
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On POWER9, sitofp of a byte lane extends its sign from bit 15

define <4 x half> @f(<4 x i8> %a0) {
b0:
  %v0 = sitofp <4 x i8> %a0 to <4 x half>
  ret <4 x half> %v0
}
