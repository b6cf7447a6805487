; RUN: llc -mtriple=x86_64-unknown-freebsd -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected fp128 0xc0030000000000000000000000000000, but got fp128 0x0.
; compiler: LLVM 22.1.0
; signature: x86/execution/result/fp128 math
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = fp128 0xc0030a5d6baa9455e3e70682c2094cac
; evidence: expected: fp128 0xc0030000000000000000000000000000
; evidence: actual: fp128 0x0
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On FreeBSD, fp128 maths calls the x87 long double routine https://github.com/llvm/llvm-project/pull/76558

declare fp128 @llvm.experimental.constrained.trunc.f128(fp128, metadata)

define fp128 @f(fp128 %a0) strictfp {
b0:
  %v0 = call fp128 @llvm.experimental.constrained.trunc.f128(fp128 %a0, metadata !"fpexcept.maytrap") strictfp
  ret fp128 %v0
}
