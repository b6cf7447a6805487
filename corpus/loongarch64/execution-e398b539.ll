; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -mattr=+d,-lsx -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x i1> (0x0, 0x0, 0x1, 0x1), but got <4 x i1> (0x1, 0x0, 0x1, 0x1).
; compiler: LLVM 22.1.0
; signature: loongarch/execution [extractvalue, ret on aggregate, vector]
; evidence: input: distinct pointers: %a0 = [8 x <4 x i1>] (0x1, 0x0, 0x1, 0x1, 0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x0, 0x1, 0x1, 0x1, 0x0, 0x1, 0x0, 0x0, 0x1, 0x1, 0x1, 0x0, 0x1, 0x0, 0x0, 0x0, 0x1, 0x0, 0x1, 0x1, 0x0, 0x1)
; evidence: expected: <4 x i1> (0x0, 0x0, 0x1, 0x1)
; evidence: actual: <4 x i1> (0x1, 0x0, 0x1, 0x1)
; evidence: run by: qemu-loongarch64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Members of one aggregate argument that go by reference are passed on top of each other

define <4 x i1> @f([8 x <4 x i1>] %a0) {
b0:
  %v0 = extractvalue [8 x <4 x i1>] %a0, 4
  ret <4 x i1> %v0
}
