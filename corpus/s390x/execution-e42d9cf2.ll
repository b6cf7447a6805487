; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0 on return wrong: expected d0, but got 01.
; compiler: LLVM 22.1.0
; signature: s390x/execution/memory/byval
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3
; evidence: expected: d0
; evidence: actual: 01
; evidence: run by: the embedded emulator
; evidence: with qemu-s390x: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: byval is ignored: the callee gets the caller's memory and not a copy

declare void @h0(ptr)

define void @f(ptr byval([1 x i8]) %a0) {
b0:
  call void @h0(ptr %a0)
  ret void
}
