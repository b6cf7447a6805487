; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by a run
; summary: The load of %a0 (t18) must come before the store to %a0 (t7), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Type-legalized rebuilt for fp_extend
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42 02 8e f1 0f
; evidence: expected: 60 f8 f3 55 40
; evidence: actual: 00 00 00 00 00
; evidence: run by: qemu-ppc64le
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 4
; accepted: yes
; note: An fpext of a loaded <2 x float> builds a new load and drops its chain

define void @f(ptr %a0) {
b0:
  %v0 = load <2 x float>, ptr %a0, align 8
  store i32 0, ptr %a0, align 4
  %v1 = fpext <2 x float> %v0 to <2 x double>
  %m1 = getelementptr i8, ptr %a0, i32 16
  store <2 x double> %v1, ptr %m1, align 16
  ret void
}
