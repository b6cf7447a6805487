; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected float 0x3f800000, but got float 0x5ac3e17a.
; compiler: LLVM 22.1.0
; signature: x86/execution/result/coldcc
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers
; evidence: expected: float 0x3f800000
; evidence: actual: float 0x5ac3e17a
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: wrong in another way (the result: float 0x0)
; evidence: with the host: wrong in another way (the result: float 0x0)
; evidence: with GlobalISel: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: A coldcc function restores XMM0 or RDX over its own result https://github.com/llvm/llvm-project/issues/72321

define coldcc float @f() {
b0:
  ret float 1.0
}
