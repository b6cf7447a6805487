; RUN: llc -mtriple=x86_64-unknown-freebsd -O2 -mcpu=znver2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets argument 1 of call 2 (@h1) wrong: expected <4 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0xa5d2f346baa9455, 0xf728b4fa42485e3a), but got <4 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0x0, 0x0).
; compiler: LLVM 22.1.0
; signature: x86/execution [preserve_allcc]
; evidence: input: distinct pointers: %a0 = <4 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0xa5d2f346baa9455, 0xf728b4fa42485e3a)
; evidence: expected: <4 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0xa5d2f346baa9455, 0xf728b4fa42485e3a)
; evidence: actual: <4 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0x0, 0x0)
; evidence: run by: qemu-x86_64
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: A preserve_allcc function restores the YMM registers and then clears their upper halves with VZEROUPPER

declare preserve_allcc void @h0()
declare void @h1(<4 x i64>)

define void @f(<4 x i64> %a0) {
b0:
  call preserve_allcc void @h0()
  call void @h1(<4 x i64> %a0)
  ret void
}
