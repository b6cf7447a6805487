; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it changes the callee-saved register R30.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [byval]
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af
; evidence: expected: a return
; evidence: actual: it changes the callee-saved register R30
; evidence: run by: qemu-ppc64le
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 2
; accepted: yes
; note: A byval argument of an odd size is put together in a parameter area that the frame does not have, over a saved register

declare void @h0()
declare void @h1(ptr byval([3 x i8]))

define void @f(ptr %a0) {
b0:
  call void @h0()
  call void @h1(ptr byval([3 x i8]) %a0)
  ret void
}
