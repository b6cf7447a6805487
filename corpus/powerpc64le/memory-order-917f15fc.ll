; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -pre-RA-sched=list-hybrid -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by a run
; summary: The load of %m1 (t46) must come before the store to %m1 (t31), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Optimized lowered rebuilt for insert_vector_elt [insertelement on vector]
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0+80 holds 2a 37 1b de
; evidence: memory: %a0+84 holds 22 58 48 55
; evidence: memory: %a0+88 holds 6a f1 70 3e
; evidence: memory: %a0+92 holds 7a 89 f3 ba
; evidence: expected: <4 x float> (0xbaf3897a, 0x3e70f16a, 0x55485822, 0xde1b372a)
; evidence: actual: <4 x float> (0x0, 0x0, 0x0, 0x0)
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 9
; accepted: yes
; note: Four loads that build a reversed vector become one, which moves below a store to its address

define <4 x float> @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 80
  %v0 = load float, ptr %m1, align 16
  %v1 = insertelement <4 x float> zeroinitializer, float %v0, i32 3
  %m2 = getelementptr i8, ptr %a0, i32 84
  %v2 = load float, ptr %m2, align 4
  %v3 = insertelement <4 x float> %v1, float %v2, i32 2
  %m3 = getelementptr i8, ptr %a0, i32 88
  %v4 = load float, ptr %m3, align 8
  %v5 = insertelement <4 x float> %v3, float %v4, i32 1
  %m4 = getelementptr i8, ptr %a0, i32 92
  %v6 = load float, ptr %m4, align 4
  %v7 = insertelement <4 x float> %v5, float %v6, i32 0
  %m5 = getelementptr i8, ptr %a0, i32 80
  store <4 x float> zeroinitializer, ptr %m5, align 16
  ret <4 x float> %v7
}
