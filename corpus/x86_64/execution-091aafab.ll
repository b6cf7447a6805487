; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mcpu=znver2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i64 0x1c, but got i64 0x41e00000.
; compiler: LLVM 22.1.0
; signature: x86/execution [llvm.experimental.constrained.lround on half]
; evidence: input: distinct pointers: %a0 = half 0x4f08
; evidence: expected: i64 0x1c
; evidence: actual: i64 0x41e00000
; evidence: run by: qemu-x86_64
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A strict lround of a half takes its integer result from a floating-point register

declare i64 @llvm.experimental.constrained.lround.i64.f16(half, metadata)

define i64 @f(half %a0) strictfp {
b0:
  %v0 = call i64 @llvm.experimental.constrained.lround.i64.f16(half %a0, metadata !"fpexcept.strict") strictfp
  ret i64 %v0
}
