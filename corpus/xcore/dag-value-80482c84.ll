; RUN: llc -mtriple=xcore-unknown-unknown -O0 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Legalized DAG gets the value copied to $r0 wrong: 0xc in place of 0x1984.
; compiler: LLVM 22.1.0
; signature: xcore/dag-value/wrong-value/Legalized [byval, O0]
; proof: input: [%stack.0 + 8] = 0x1984
; proof: expected: 0x1984 (Optimized lowered)
; proof: actual: 0xc (Legalized)
; proof: Optimized lowered: t22: i32 = add [ORD=2] FrameIndex:i32<0>, Constant:i32<8>
; proof: Optimized lowered: t25: i32,ch = load<(dereferenceable load (s32) from %ir.m1, align 1)> [ORD=3] t18, t22, undef:i32
; proof: Legalized: t29: i32,ch = load<(load (s32) from %stack.0)> [ORD=3] t18, FrameIndex:i32<0>, undef:i32
; size: 1
; accepted: yes
; note: A misaligned load at a whole number of words from an aligned base loses its offset

define i32 @f(ptr byval([12 x i8]) %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 8
  %v0 = load i32, ptr %m1, align 1
  ret i32 %v0
}
