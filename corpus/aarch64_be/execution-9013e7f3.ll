; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <7 x i1> (0x1, 0x1, 0x0, 0x1, 0x1, 0x0, 0x0), but got <7 x i1> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [bitcast on vector]
; evidence: input: distinct pointers: %a0 = i7 0x6c
; evidence: expected: <7 x i1> (0x1, 0x1, 0x0, 0x1, 0x1, 0x0, 0x0)
; evidence: actual: <7 x i1> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0)
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A bitcast of i7 to <7 x i1> reads the wrong byte on big-endian

define <7 x i1> @f(i7 %a0) {
b0:
  %v0 = bitcast i7 %a0 to <7 x i1>
  ret <7 x i1> %v0
}
