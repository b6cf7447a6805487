; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Type-legalized DAG gets the value copied to $x3 wrong: 0x240000000 in place of 0xffffffffffffffff.
; compiler: LLVM 22.1.0
; signature: powerpc/dag-value/wrong-value/Type-legalized [llvm.umul.fix.sat on wide integer]
; proof: input: %0 = 0x8000000000000000, %1 = 0xfffffffffffffffe
; proof: expected: 0xffffffffffffffff (Initial)
; proof: actual: 0x240000000 (Type-legalized)
; proof: Initial: t5: i128 = build_pair [ORD=1] t2, t4
; proof: Initial: t7: i128 = umulfixsat [ORD=2] t5, t5, Constant:i32<96>
; proof: Initial: t11: i64 = extract_element [ORD=3] t7, Constant:i64<0>
; proof: Type-legalized: t58: i64,i1 = uaddo [ORD=2] t19, t21
; proof: Type-legalized: t59: i64,i1 = uaddo_carry [ORD=2] Constant:i64<0>, t22, t58:1
; proof: Type-legalized: t29: i64 = mulhu [ORD=2] t4, t2
; proof: Type-legalized: t28: i64 = mul [ORD=2] t4, t2
; proof: Type-legalized: t60: i64,i1 = uaddo_carry [ORD=2] t58, t28, Constant:i1<0>
; proof: Type-legalized: t61: i64,i1 = uaddo_carry [ORD=2] t59, t29, t60:1
; proof: Type-legalized: t38: i64 = mul [ORD=2] t4, t4
; proof: Type-legalized: t62: i64,i1 = uaddo [ORD=2] t61, t38
; proof: Type-legalized: t53: i64 = srl [ORD=2] t62, Constant:i32<32>
; proof: Type-legalized: t55: i1 = setcc [ORD=2] t53, Constant:i64<0>, setne:ch
; proof: Type-legalized: t50: i64 = fshr [ORD=2] t62, t60, Constant:i32<32>
; proof: Type-legalized: t57: i64 = select [ORD=2] t55, Constant:i64<-1>, t50
; evidence: input: equal pointers, telling values: %a0 = i128 0x496090bd000000000000000000000060
; evidence: expected: i128 0xffffffffffffffffffffffffffffffff
; evidence: actual: i128 0xa9952b890000000000000037086c8dc0
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A wide umul.fix.sat looks for overflow in the wrong quarter of its product

declare i128 @llvm.umul.fix.sat.i128(i128, i128, i32)

define i128 @f(i128 %a0) {
b0:
  %v0 = call i128 @llvm.umul.fix.sat.i128(i128 %a0, i128 %a0, i32 96)
  ret i128 %v0
}
