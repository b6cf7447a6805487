; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -relocation-model=pic -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized lowered DAG makes the address that t39 reads poison. The code may work today, but any later combine may make use of the poison. The combiner does it when it rewrites select into load, select.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/became-poison/Optimized lowered [select into load, select]
; proof: input: %0 = 0x10100000, [0x10100014] = 0xcd613e30d8f16adf, [0x10100014] = poison, [the fixed stack objects] = 0x414c343c1027c4d1
; proof: expected: one of 0x10100014, the fixed stack objects (Initial)
; proof: actual: poison (Optimized lowered)
; proof: rewrite: the combiner's visit 7, to t28: i64 = select t27, t19, t23
; proof: - t23: i64,ch = load<(load (s64) from %ir.m1, align 4)> t0, t21, undef:i64
; proof: - t19: i64,ch = load<(load (s64) from %fixed-stack.0)> t0, FrameIndex:i64<-1>, undef:i64
; proof: - t28: i64 = select t27, t19, t23
; proof: + t38: i64 = select t27, FrameIndex:i64<-1>, t21
; proof: + t39: i64,ch = load<(load (s64), align 4)> t0, t38, undef:i64
; proof: without: -debug-counter=dagcombine=0-6
; proof: Initial: t23: i64,ch = load<(load (s64) from %ir.m1, align 4)> [ORD=3] t0, t21, undef:i64
; proof: Initial: t27: i1 = setcc [ORD=6] t24, Constant:i33<0>, seteq:ch
; proof: Initial: t19: i64,ch = load<(load (s64) from %fixed-stack.0)> [ORD=1] t0, FrameIndex:i64<-1>, undef:i64
; proof: Initial: t28: i64 = select [ORD=7] t27, t19, t23
; proof: Optimized lowered: t40: i64 = select_cc [ORD=7] t24, Constant:i33<0>, FrameIndex:i64<-1>, t21, seteq:ch
; proof: Optimized lowered: t39: i64,ch = load<(load (s64), align 4)> [ORD=7] t0, t40, undef:i64
; proof: No wrong code showed in it, or in 20 variants of it. It was not run.
; size: 5
; accepted: yes
; note: A select of two loads becomes a load from a selected address, with no freeze of the condition

define void @f(ptr %a0, i33 %a1, i33 %a2, i32 %a3, i32 %a4, i32 %a5, i33 %a6, ptr %a7, ptr %a8) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 20
  %v0 = load ptr, ptr %m1, align 4
  %m2 = getelementptr i8, ptr %a0, i32 20
  %v1 = load i33, ptr %m2, align 4
  %v2 = icmp eq i33 %v1, 0
  %v3 = select i1 %v2, ptr %a8, ptr %v0
  call void %v3()
  ret void
}
