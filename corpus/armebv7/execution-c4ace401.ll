; RUN: llc -mtriple=armebv7-unknown-linux-gnueabihf -O0 -fast-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets argument 1 of call 1 (@h0) wrong: expected double 0x8000000000000000, but got double 0x80000000.
; compiler: LLVM 22.1.0
; signature: arm/execution [call, ret, O0] under FastISel
; evidence: input: distinct pointers
; evidence: expected: double 0x8000000000000000
; evidence: actual: double 0x80000000
; evidence: run by: qemu-armeb
; evidence: with SelectionDAG: as expected
; size: 1
; accepted: yes
; note: On big-endian, FastISel passes the words of a variadic double in the wrong order

declare void @h0(double, ...)

define void @f() {
b0:
  call void (double, ...) @h0(double -0.0)
  ret void
}
