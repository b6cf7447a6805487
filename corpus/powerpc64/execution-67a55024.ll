; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O2 -mcpu=pwr9 -target-abi=elfv2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <2 x float> (0x43580000, 0x42c40000), but got <2 x float> (0x43580000, 0x0).
; compiler: LLVM 22.1.0
; signature: powerpc/execution [uitofp on vector]
; evidence: input: distinct pointers: %a0 = <2 x i8> (0xd8, 0x62)
; evidence: expected: <2 x float> (0x43580000, 0x42c40000)
; evidence: actual: <2 x float> (0x43580000, 0x0)
; evidence: run by: qemu-ppc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On big-endian POWER9, uitofp of <2 x i8> takes its second lane from byte 2

define <2 x float> @f(<2 x i8> %a0) {
b0:
  %v0 = uitofp <2 x i8> %a0 to <2 x float>
  ret <2 x float> %v0
}
