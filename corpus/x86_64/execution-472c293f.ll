; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it writes to 0xfdd.
; compiler: LLVM 22.1.0
; signature: x86/execution [ret, store] under GlobalISel
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers
; evidence: expected: a return
; evidence: actual: it writes to 0xfdd
; evidence: run by: the embedded emulator
; evidence: with SelectionDAG: as expected
; evidence: with FastISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Under GlobalISel, static code stores to the GOT offset of an external variable, as if that were its address

@var1 = external global [1024 x i8], align 64

define void @f() {
b0:
  store i8 0, ptr @var1, align 1
  ret void
}
