; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbs,+zbc,+zfh,+zvfh -target-abi=lp64d -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected float 0x0, but got float 0x80000000.
; compiler: LLVM 22.1.0
; signature: riscv/execution [fcmp, select]
; evidence: input: distinct pointers
; evidence: expected: float 0x0
; evidence: actual: float 0x80000000
; evidence: run by: the embedded emulator
; evidence: with qemu-riscv64 with 128-bit vectors: the same
; evidence: with GlobalISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 3
; accepted: yes
; note: A select of the lesser of -0.0 and 0.0 by fcmp olt is folded to -0.0

define float @f() {
b0:
  %v0 = select i1 false, float zeroinitializer, float -0.0
  %v1 = fcmp olt float %v0, zeroinitializer
  %v2 = select i1 %v1, float %v0, float zeroinitializer
  ret float %v2
}
