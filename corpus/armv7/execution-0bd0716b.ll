; RUN: llc -mtriple=armv7-unknown-linux-gnueabihf -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it jumps to 0xe3e70682.
; compiler: LLVM 22.1.0
; signature: arm/execution/bad-jump/tailcc
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = i128 0xe3e70682c2094cac629f6fbed82c07cd
; evidence: expected: a return
; evidence: actual: it jumps to 0xe3e70682
; evidence: run by: the embedded emulator
; evidence: with FastISel: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: A tailcc callee pops 8 bytes where its caller expects 16

define tailcc void @f(ptr %a0, i128 %a1) {
b0:
  ret void
}
