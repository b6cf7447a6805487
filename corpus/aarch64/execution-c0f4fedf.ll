; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code does not return as it should: it jumps to 0x1ffffffff.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/bad-jump/tailcc
; evidence: input: equal pointers, small values: %a0 = float 0x3f800000, %a1 = <8 x i32> (0x0, 0x0, 0x80000000, 0x1, 0x3, 0xfffffffe, 0x2, 0xfffffffe), %a2 = <8 x i32> (0x3, 0xfffffffe, 0x3, 0x1, 0xffffffff, 0x7fffffff, 0x3, 0xffffffff), %a3 = <8 x i32> (0x7fffffff, 0x1, 0x2, 0x2, 0xfffffffe, 0x1, 0x1, 0x2), %a4 = i1 0x1, %a5 = <8 x i32> (0x80000000, 0x3, 0x2, 0xfffffffe, 0xffffffff, 0x1, 0x2, 0x7fffffff)
; evidence: expected: a return
; evidence: actual: it jumps to 0x1ffffffff
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 3
; accepted: yes
; note: A shrink-wrapped tailcc function does not pop its arguments on its early exit

declare void @h1()
define tailcc void @f(float %a0, <8 x i32> %a1, <8 x i32> %a2, <8 x i32> %a3, i1 %a4, <8 x i32> %a5) {
b0:
  br i1 %a4, label %b1, label %b2
b1:
  ret void
b2:
  call void @h1()
  ret void
}
