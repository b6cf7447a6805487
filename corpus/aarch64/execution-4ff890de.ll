; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+sve,+bf16 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <vscale x 4 x bfloat> (0x4f41, 0x4c43, 0x4f7d, 0x4ead), but got <vscale x 4 x bfloat> (0x4f41, 0x4c44, 0x4f7d, 0x4ead).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [uitofp on bfloat, vector]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers, telling values: %a0 = <vscale x 4 x i32> (0xc14b9881, 0x30dffff, 0xfd77fd77, 0x5683ffff)
; evidence: expected: <vscale x 4 x bfloat> (0x4f41, 0x4c43, 0x4f7d, 0x4ead)
; evidence: actual: <vscale x 4 x bfloat> (0x4f41, 0x4c44, 0x4f7d, 0x4ead)
; evidence: run by: qemu-aarch64 with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With SVE, uitofp to bfloat goes through float, and so rounds twice

define <vscale x 4 x bfloat> @f(<vscale x 4 x i32> %a0) {
b0:
  %v0 = uitofp <vscale x 4 x i32> %a0 to <vscale x 4 x bfloat>
  ret <vscale x 4 x bfloat> %v0
}
