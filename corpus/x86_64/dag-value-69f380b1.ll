; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized lowered DAG gets the value copied to $al wrong: 8 in place of 0b...???1. The combiner does it when it rewrites setcc into setcc.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/wrong-value/Optimized lowered [setcc into setcc]
; proof: input: %0 = 0x19c7ce0d0584, %1 = 0
; proof: expected: 0b...???1 (Initial)
; proof: actual: 8 (Optimized lowered)
; proof: rewrite: the combiner's visit 6, to t11: v1i1 = setcc t6, t8, setge:ch
; proof: - t8: v1i128 = BUILD_VECTOR Constant:i128<63>
; proof: - t11: v1i1 = setcc t6, t8, setge:ch
; proof: + t19: v1i128 = BUILD_VECTOR Constant:i128<18446744073709551678>
; proof: + t22: v1i1 = setcc t6, t19, setgt:ch
; proof: without: -debug-counter=dagcombine=0-5
; proof: Initial: t8: v1i128 = BUILD_VECTOR [ORD=2] Constant:i128<63>
; proof: Initial: t11: v1i1 = setcc [ORD=2] t6, t8, setge:ch
; proof: Optimized lowered: t19: v1i128 = BUILD_VECTOR [ORD=2] Constant:i128<18446744073709551678>
; proof: Optimized lowered: t22: v1i1 = setcc [ORD=2] t6, t19, setgt:ch
; evidence: input: distinct pointers, telling values: %a0 = <1 x i128> 0xf81
; evidence: expected: <1 x i1> 0x1
; evidence: actual: <1 x i1> 0x0
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: with GlobalISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A compare of <1 x i128> with a constant adds 2^64 - 1 to it in place of subtracting one

define <1 x i1> @f(<1 x i128> %a0) {
b0:
  %v0 = icmp sge <1 x i128> %a0, <i128 63>
  ret <1 x i1> %v0
}
