; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <1 x i64> 0x61c3, but got <1 x i64> 0x0.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [shufflevector on vector]
; evidence: input: equal pointers, small values: %a0 = ptr 0x800100, %a1 = ptr 0x800100, %a2 = <2 x i64> (0x61c3, 0x3f)
; evidence: memory: %a0+64 holds 00 80 ff 01 80 00 00 01 00 01 00 00 01 00 00 00
; evidence: expected: <1 x i64> 0x61c3
; evidence: actual: <1 x i64> 0x0
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 7
; accepted: yes
; note: A load that is narrowed to one lane moves below a store that may alias it

define <1 x i64> @f(ptr %a0, ptr %a1, <2 x i64> %a2) {
b0:
  %m1 = getelementptr i8, ptr %a1, i32 64
  store <1 x i64> zeroinitializer, ptr %m1, align 8
  %m2 = getelementptr i8, ptr %a0, i32 64
  store <2 x i64> %a2, ptr %m2, align 16
  %m3 = getelementptr i8, ptr %a1, i32 64
  %v0 = load <2 x i64>, ptr %m3, align 16
  %v1 = shufflevector <2 x i64> %v0, <2 x i64> zeroinitializer, <4 x i32> zeroinitializer
  %m4 = getelementptr i8, ptr %a0, i32 64
  store <1 x i64> zeroinitializer, ptr %m4, align 8
  store <4 x i64> %v1, ptr %a0, align 32
  %v2 = shufflevector <2 x i64> %v0, <2 x i64> zeroinitializer, <1 x i32> zeroinitializer
  ret <1 x i64> %v2
}
