; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mcpu=neoverse-v1 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i64 0x8, but got i64 0x10.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [llvm.experimental.cttz.elts on vector]
; evidence: input: distinct pointers
; evidence: expected: i64 0x8
; evidence: actual: i64 0x10
; evidence: run by: qemu-aarch64 with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: With SVE, cttz.elts of a fixed vector of zeros counts the lanes of the whole register

declare i64 @llvm.experimental.cttz.elts.i64.v8i1(<8 x i1>, i1)

define i64 @f() {
b0:
  %v0 = call i64 @llvm.experimental.cttz.elts.i64.v8i1(<8 x i1> zeroinitializer, i1 false)
  ret i64 %v0
}
