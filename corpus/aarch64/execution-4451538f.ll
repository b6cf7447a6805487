; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O0 -fast-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it jumps to 0xa5a5a5a582e2e662.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [tailcc, O0] under FastISel
; evidence: input: distinct pointers: %a0 = i32 0xd82c07cd, %a1 = i32 0x629f6fbe, %a2 = i32 0xc2094cac, %a3 = i32 0xe3e70682, %a4 = i32 0x6baa9455, %a5 = i32 0xa5d2f34, %a6 = i32 0x42485e3a, %a7 = i32 0xf728b4fa, %a8 = i32 0x82e2e662
; evidence: expected: a return
; evidence: actual: it jumps to 0xa5a5a5a582e2e662
; evidence: run by: the embedded emulator
; evidence: with SelectionDAG: as expected
; evidence: with GlobalISel: as expected
; size: 1
; accepted: yes
; note: FastISel does not restore the stack that a tailcc callee has popped

declare tailcc void @h6(i32, i32, i32, i32, i32, i32, i32, i32, i32)

define void @f(i32 %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8) {
b0:
  call tailcc void @h6(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}
