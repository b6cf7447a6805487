; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r6 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected float 0x3f800000, but got float nan.
; compiler: LLVM 22.1.0
; signature: mips/execution [fcmp, select]
; evidence: input: distinct pointers: %p = ptr 0x800100
; evidence: memory: %p holds c3 9f af 42
; evidence: expected: float 0x3f800000
; evidence: actual: float nan
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 4
; accepted: yes
; note: On R6, a select becomes MIN, which gives a NaN for a signalling one

define float @f(ptr %p) {
b0:
  store volatile i32 2139095041, ptr %p, align 4
  %v0 = load volatile float, ptr %p, align 4
  %v1 = fcmp ole float %v0, 1.0
  %v2 = select i1 %v1, float %v0, float 1.0
  ret float %v2
}
