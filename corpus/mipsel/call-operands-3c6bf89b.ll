; RUN: llc -mtriple=mipsel-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-operands
; kind: wrong code, shown by a run
; summary: $a2 is set to an argument for JAL, but is not among its operands. So the copy is deleted as dead, and the callee gets whatever $a2 holds.
; compiler: LLVM 22.1.0
; signature: mips/call-operands/unread-argument [call, ret] under GlobalISel
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: expected: double 0x0
; evidence: actual: double 0x4
; evidence: run by: qemu-mipsel
; evidence: with SelectionDAG: as expected
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 1
; accepted: yes
; note: Under GlobalISel, a double that goes in two integer registers is not among the call's operands

declare void @h(ptr, double)

define void @f(ptr %a0) {
b0:
  call void @h(ptr %a0, double zeroinitializer)
  ret void
}
