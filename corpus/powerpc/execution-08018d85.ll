; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <7 x i1> (0x1, 0x1, 0x0, 0x1, 0x1, 0x0, 0x0), but got <7 x i1> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0).
; compiler: LLVM 22.1.0
; signature: powerpc/execution/result/bitcast vector
; evidence: input: distinct pointers: %a0 = i7 0x6c
; evidence: expected: <7 x i1> (0x1, 0x1, 0x0, 0x1, 0x1, 0x0, 0x0)
; evidence: actual: <7 x i1> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0)
; evidence: run by: the embedded emulator
; evidence: with qemu-ppc: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A bitcast of i7 to <7 x i1> reads the wrong byte on big-endian

define <7 x i1> @f(i7 %a0) {
b0:
  %v0 = bitcast i7 %a0 to <7 x i1>
  ret <7 x i1> %v0
}
