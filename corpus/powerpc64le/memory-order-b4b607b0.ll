; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -pre-RA-sched=list-burr -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by a run
; summary: The load of %a0 (t27) must come before the store to %a0 (t30), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Optimized type-legalized rebuilt
; proof: The rule is broken under the default scheduler too, whose code is right.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42 02 8e f1 0f ba 4d 16 ce e6 83 20 eb
; evidence: expected: c3 9f af 42
; evidence: actual: 00 00 00 00
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 4
; accepted: yes
; note: A load with a reversing shuffle loses its chain and moves past a store

define void @f(ptr %a0) {
b0:
  %v0 = load <4 x float>, ptr %a0, align 16
  %v1 = shufflevector <4 x float> %v0, <4 x float> poison, <8 x i32> <i32 3, i32 2, i32 1, i32 0, i32 3, i32 2, i32 1, i32 0>
  store i32 0, ptr %a0, align 8
  %m1 = getelementptr i8, ptr %a0, i32 32
  store <8 x float> %v1, ptr %m1, align 32
  ret void
}
