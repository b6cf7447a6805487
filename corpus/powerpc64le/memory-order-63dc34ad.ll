; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr8 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by a run
; summary: The load of %m1 (t20) must come before the store to %m1 (t13), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Optimized lowered rebuilt for setcc
; evidence: input: distinct pointers, telling values: %a0 = ptr 0x800100
; evidence: memory: %a0+64 holds ff 7f 00 00 00 00 00 00 00 00 00 00 00 00 00 00
; evidence: expected: 00
; evidence: actual: 01
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 5
; accepted: yes
; note: A combine for an i128 compare rebuilds its loads and drops their chains https://github.com/llvm/llvm-project/issues/186549

define void @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 64
  %v0 = load i128, ptr %m1, align 16
  %v1 = icmp eq i128 %v0, 0
  %v2 = zext i1 %v1 to i128
  %m2 = getelementptr i8, ptr %a0, i32 64
  store i32 0, ptr %m2, align 16
  store i128 %v2, ptr %a0, align 16
  ret void
}
