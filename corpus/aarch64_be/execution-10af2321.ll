; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=apple-m1 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x i64> (0xef3fdd6c18431b11, 0x1988fbf34c97150c, 0x1e4880b5aa49e1d8, 0xf49f51ad681212f0), but got <4 x i64> (0x0, 0x0, 0x3df6b354, 0x0).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [mul, sext, trunc on vector]
; evidence: input: distinct pointers: %a0 = <4 x i32> (0xd82c07cd, 0x629f6fbe, 0xc2094cac, 0xe3e70682), %a1 = <4 x i64> (0xa5d2f346baa9455, 0xf728b4fa42485e3a, 0x7c65c1e582e2e662, 0xeb1167b367a9c378)
; evidence: expected: <4 x i64> (0xef3fdd6c18431b11, 0x1988fbf34c97150c, 0x1e4880b5aa49e1d8, 0xf49f51ad681212f0)
; evidence: actual: <4 x i64> (0x0, 0x0, 0x3df6b354, 0x0)
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 4
; accepted: yes
; note: On big-endian, a widening multiplication of truncated lanes takes their upper halves

define <4 x i64> @f(<4 x i32> %a0, <4 x i64> %a1) {
b0:
  %v0 = trunc <4 x i64> %a1 to <4 x i32>
  %v1 = sext <4 x i32> %v0 to <4 x i64>
  %v2 = sext <4 x i32> %a0 to <4 x i64>
  %v3 = mul <4 x i64> %v1, %v2
  ret <4 x i64> %v3
}
