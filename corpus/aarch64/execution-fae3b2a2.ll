; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0+27 on return wrong: expected 03 3c aa, but got 00 00 00.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [getelementptr, load, ret, store] under GlobalISel
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0+24 holds a8 3c 98
; evidence: expected: 03 3c aa
; evidence: actual: 00 00 00
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with SelectionDAG: as expected
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 3
; accepted: yes
; note: Under GlobalISel, the byte store of a split i24 becomes a pre-indexed store of a whole word

define i24 @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 24
  store i24 0, ptr %m1, align 4
  %m2 = getelementptr i8, ptr %a0, i32 24
  %v0 = load i24, ptr %m2, align 4
  %m3 = getelementptr i8, ptr %a0, i32 24
  store i24 0, ptr %m3, align 4
  ret i24 %v0
}
