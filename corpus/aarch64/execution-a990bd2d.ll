; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected half 0x7259, but got half 0x7258.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [llvm.fma on half] under GlobalISel
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: equal pointers, telling values: %a0 = half 0xd720, %a1 = half 0x3f
; evidence: expected: half 0x7259
; evidence: actual: half 0x7258
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with SelectionDAG: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Under GlobalISel, fma of half is computed in float, and so rounds twice

declare half @llvm.fma.f16(half, half, half)

define half @fma_f16(half %a0, half %a1) {
b0:
  %v0 = call half @llvm.fma.f16(half %a0, half %a0, half %a1)
  ret half %v0
}
