; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0 on return wrong: expected 1d, but got 02.
; compiler: LLVM 22.1.0
; signature: mips/execution [fcmp on vector]
; proof: It goes wrong when the machine pass 'machine-cse' runs: it is right with -opt-bisect-limit=12, and wrong with 13.
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = <5 x float> (0x41e104a6, 0x3ea1242f, 0x4233d4e1, 0xc0fbe0de, 0x437221ef)
; evidence: expected: 1d
; evidence: actual: 02
; evidence: run by: qemu-mips64
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 4
; accepted: yes
; note: With MSA, two compares with exchanged operands become one

define void @f(ptr %a0, <5 x float> %a1) {
b0:
  %v0 = fcmp ugt <5 x float> %a1, zeroinitializer
  %v1 = fcmp ugt <5 x float> zeroinitializer, %a1
  store <5 x i1> %v0, ptr %a0, align 1
  %m1 = getelementptr i8, ptr %a0, i32 3
  store <5 x i1> %v1, ptr %m1, align 1
  ret void
}
