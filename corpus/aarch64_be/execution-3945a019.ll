; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=cortex-a53 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <8 x i1> (0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x0, 0x0), but got <8 x i1> (0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x1, 0x0).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [icmp, trunc on vector]
; evidence: input: distinct pointers: %a0 = <8 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0xa5d2f346baa9455, 0xf728b4fa42485e3a, 0x7c65c1e582e2e662, 0xeb1167b367a9c378, 0xd4713d60c8a70639, 0xf7c1bd874da5e709), %a1 = <8 x i1> (0x0, 0x0, 0x1, 0x1, 0x1, 0x0, 0x1, 0x0)
; evidence: expected: <8 x i1> (0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x0, 0x0)
; evidence: actual: <8 x i1> (0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x1, 0x0)
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: On big-endian, a truncation to bytes by table look-up takes the wrong byte of each lane

define <8 x i1> @f(<8 x i64> %a0, <8 x i1> %a1) {
b0:
  %v0 = trunc <8 x i64> %a0 to <8 x i1>
  %v1 = icmp ult <8 x i1> %v0, %a1
  ret <8 x i1> %v1
}
