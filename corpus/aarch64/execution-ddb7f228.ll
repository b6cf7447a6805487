; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i128 0xffffffffffffffffffffffffffffff8e, but got i128 0xffffffffffffff8e.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [llvm.fptosi.sat on half, wide integer] under GlobalISel
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers, telling values: %a0 = half 0xd720
; evidence: expected: i128 0xffffffffffffffffffffffffffffff8e
; evidence: actual: i128 0xffffffffffffff8e
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with SelectionDAG: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Under GlobalISel, fptosi.sat of half to i128 does not extend the sign of its result

declare i128 @llvm.fptosi.sat.i128.f16(half)

define i128 @f(half %a0) {
b0:
  %v0 = call i128 @llvm.fptosi.sat.i128.f16(half %a0)
  ret i128 %v0
}
