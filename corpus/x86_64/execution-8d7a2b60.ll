; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i128 0xe3e70682c2094cac629f6fbed82c07cd, but got i128 0xe3e70682c2094cad629f6fbed82c07cd.
; compiler: LLVM 22.1.0
; signature: x86/execution [add on wide integer] under GlobalISel
; evidence: input: distinct pointers: %a0 = i128 0xe3e70682c2094cac629f6fbed82c07cd
; evidence: expected: i128 0xe3e70682c2094cac629f6fbed82c07cd
; evidence: actual: i128 0xe3e70682c2094cad629f6fbed82c07cd
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Under GlobalISel, a wide addition takes a carry that its lower half did not give

define i128 @f(i128 %a0) {
b0:
  %v0 = add i128 0, %a0
  ret i128 %v0
}
