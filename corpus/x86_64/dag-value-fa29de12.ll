; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized lowered DAG gets the value copied to $al wrong: 8 in place of 0b...???1. The combiner does it when it rewrites setcc into rotl, setcc.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/wrong-value/Optimized lowered [setcc into rotl, setcc]
; proof: input: %0 = 0x91b7584a
; proof: expected: 0b...???1 (Initial)
; proof: actual: 8 (Optimized lowered)
; proof: rewrite: the combiner's visit 5, to t11: i1 = setcc t7, t9, seteq:ch
; proof: - t7: i3 = shl t4, Constant:i8<2>
; proof: - t9: i3 = and t4, Constant:i3<-4>
; proof: - t11: i1 = setcc t7, t9, seteq:ch
; proof: + t19: i3 = rotl t4, Constant:i8<2>
; proof: + t20: i1 = setcc t4, t19, seteq:ch
; proof: without: -debug-counter=dagcombine=0-4
; proof: Initial: t7: i3 = shl [ORD=2] t4, Constant:i8<2>
; proof: Initial: t9: i3 = and [ORD=3] t4, Constant:i3<-4>
; proof: Initial: t11: i1 = setcc [ORD=4] t7, t9, seteq:ch
; proof: Optimized lowered: t19: i3 = rotl [ORD=4] t4, Constant:i8<2>
; proof: Optimized lowered: t20: i1 = setcc [ORD=4] t4, t19, seteq:ch
; evidence: input: distinct pointers, small values: %a0 = i3 0x2
; evidence: expected: i1 0x1
; evidence: actual: i1 0x0
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: with GlobalISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 3
; accepted: yes
; note: A compare of a shift with a mask becomes a rotation that does not divide the width https://github.com/llvm/llvm-project/issues/220542

define i1 @ends_match(i3 %a0) {
b0:
  %v0 = shl i3 %a0, 2
  %v1 = and i3 %a0, -4
  %v2 = icmp eq i3 %v0, %v1
  ret i1 %v2
}
