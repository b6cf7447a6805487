; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i1 0x0, but got i1 0x1.
; compiler: LLVM 22.1.0
; signature: mips/execution/result/atomic atomicrmw icmp
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f
; evidence: expected: i1 0x0
; evidence: actual: i1 0x1
; evidence: run by: the embedded emulator
; evidence: with qemu-mips: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; duplicate-of: mips/execution-8d5cc2fb.ll
; accepted: yes
; note: A narrow atomicrmw umax zero-extends a result that its users take as sign-extended

define i1 @f(ptr %a0) {
b0:
  %v0 = atomicrmw umax ptr %a0, i16 0 monotonic, align 2
  %v1 = icmp slt i16 0, %v0
  ret i1 %v1
}
