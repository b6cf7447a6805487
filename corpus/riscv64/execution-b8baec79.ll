; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i32 0x0, but got i32 0x5ac3e10b.
; compiler: LLVM 22.1.0
; signature: riscv/execution/result/preserve_mostcc
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers
; evidence: expected: i32 0x0
; evidence: actual: i32 0x5ac3e10b
; evidence: run by: the embedded emulator
; evidence: with qemu-riscv64 with 128-bit vectors: wrong in another way (the result: i32 0x100014)
; evidence: with GlobalISel: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: A preserve_mostcc function restores a0 over its own result

define preserve_mostcc i32 @f() {
b0:
  ret i32 0
}
