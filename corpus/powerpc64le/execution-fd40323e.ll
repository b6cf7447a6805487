; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected fp128 0x4003c000000000000000000000000000, but got fp128 0x0.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [fptoui, uitofp on fp128]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = float 0x41e104a6
; evidence: expected: fp128 0x4003c000000000000000000000000000
; evidence: actual: fp128 0x0
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: On POWER9, uitofp to fp128 of a converted float extracts the wrong word

define fp128 @f(float %a0) {
b0:
  %v0 = fptoui float %a0 to i32
  %v1 = uitofp i32 %v0 to fp128
  ret fp128 %v1
}
