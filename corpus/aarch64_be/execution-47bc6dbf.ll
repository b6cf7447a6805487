; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mattr=+strict-align,+outline-atomics -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x i32> (0xc2094cac, 0xd82c07cd, 0xc2094cac, 0xc2094cac), but got <4 x i32> (0xe3e70682, 0x629f6fbe, 0xc2094cac, 0xc2094cac).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [shufflevector on vector]
; evidence: input: distinct pointers: %lost3 = <4 x i32> (0xd82c07cd, 0x629f6fbe, 0xc2094cac, 0xe3e70682)
; evidence: expected: <4 x i32> (0xc2094cac, 0xd82c07cd, 0xc2094cac, 0xc2094cac)
; evidence: actual: <4 x i32> (0xe3e70682, 0x629f6fbe, 0xc2094cac, 0xc2094cac)
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: On big-endian, a shuffle of the even lanes becomes a truncation that takes the odd ones

define <4 x i32> @f(<4 x i32> %lost3) {
entry:
  %v6 = shufflevector <4 x i32> %lost3, <4 x i32> %lost3, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %v8 = shufflevector <4 x i32> %v6, <4 x i32> %lost3, <4 x i32> <i32 1, i32 0, i32 6, i32 6>
  ret <4 x i32> %v8
}
