; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: In the Optimized lowered DAG, the address that t20 reads is 0x10000334, far from any in the Initial DAG. The combiner does it when it rewrites zero_extend into a value that it had.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/stray-access/Optimized lowered [zero_extend into a value that it had]
; proof: input: %1 = 0xcc, %0 = 0x10000000, [0x10000008] = 4, [0x10000004] = 0
; proof: expected: one of 0x10000008, 0x10000004 (Initial)
; proof: actual: 0x10000334 (Optimized lowered)
; proof: rewrite: the combiner's visit 14, to t29: i32 = zero_extend t9
; proof: - t9: i1 = truncate nuw t4
; proof: - t29: i32 = zero_extend t9
; proof: without: -debug-counter=dagcombine=0-13
; proof: Initial: t9: i1 = truncate nuw [ORD=4] t4
; proof: Initial: t8: i64 = add [ORD=3] t2, Constant:i64<8>
; proof: Initial: t13: i32,ch = load<(load (s32) from %ir.v1)> [ORD=6] t0, t8, undef:i64
; proof: Initial: t6: i64 = add [ORD=2] t2, Constant:i64<4>
; proof: Initial: t12: i32,ch = load<(load (s32) from %ir.v0)> [ORD=5] t0, t6, undef:i64
; proof: Initial: t14: i32 = select [ORD=7] t9, t13, t12
; proof: Optimized lowered: t30: i32 = shl nuw nsw [ORD=7] t4, Constant:i8<2>
; proof: Optimized lowered: t31: i64 = zero_extend [ORD=7] t30
; proof: Optimized lowered: t32: i64 = add [ORD=7] t31, t2
; proof: Optimized lowered: t33: i64 = add [ORD=7] t32, Constant:i64<4>
; proof: Optimized lowered: t20: i32,ch = load<(load (s32))> [ORD=7] t0, t33, undef:i64
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = i32 0xd82c07cd
; evidence: memory: %a0+4 holds 02 8e f1 0f
; evidence: memory: %a0+8 holds ba 4d 16 ce
; evidence: expected: a return
; evidence: actual: it reads from 0x361302038
; evidence: run by: the embedded emulator
; evidence: with GlobalISel: as expected
; evidence: with FastISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 6
; accepted: yes
; note: A select of two loads becomes a load from an address that may be poison https://github.com/llvm/llvm-project/issues/208611

define i32 @lookup(ptr %a0, i32 %a1) {
b0:
  %v0 = getelementptr i8, ptr %a0, i64 4
  %v1 = getelementptr i8, ptr %a0, i64 8
  %v2 = trunc nuw i32 %a1 to i1
  %v3 = load i32, ptr %v0
  %v4 = load i32, ptr %v1
  %v5 = select i1 %v2, i32 %v4, i32 %v3
  ret i32 %v5
}
