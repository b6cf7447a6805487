; RUN: llc -mtriple=sparcv9-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0 on return wrong: expected c3 9f af 42, but got 00 00 00 00.
; compiler: LLVM 22.1.0
; signature: sparc/execution [byval]
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42 02 8e f1 0f
; evidence: expected: c3 9f af 42
; evidence: actual: 00 00 00 00
; evidence: run by: qemu-sparc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: byval is ignored: the callee gets the caller's memory and not a copy

define void @f(ptr byval([1 x i64]) align 8 %a0) {
b0:
  store i32 0, ptr %a0, align 8
  ret void
}
