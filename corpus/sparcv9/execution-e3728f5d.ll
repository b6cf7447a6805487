; RUN: llc -mtriple=sparcv9-unknown-linux-gnu -O2 -mcpu=ultrasparc3 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i1 0x1, but got i1 0x0.
; compiler: LLVM 22.1.0
; signature: sparc/execution [fcmp on fp128]
; evidence: input: distinct pointers, small values: %a0 = fp128 0x400442c6c70000000000000000000000, %a1 = fp128 nan
; evidence: expected: i1 0x1
; evidence: actual: i1 0x0
; evidence: run by: qemu-sparc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: fcmp ueq of fp128 is false for a NaN

define i1 @f(fp128 %a0, fp128 %a1) {
b0:
  %v0 = fcmp ueq fp128 zeroinitializer, %a1
  ret i1 %v0
}
