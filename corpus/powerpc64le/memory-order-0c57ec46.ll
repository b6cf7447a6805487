; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; summary: The load of %a0 (t18) must come before the store to %a0 (t8), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: powerpc/order/unordered/Type-legalized rebuilt for fp_extend
; size: 4
; accepted: yes
; note: An fpext of a loaded <2 x float> builds a new load and drops its chain

define void @f(ptr %a0) {
b0:
  %v0 = load <2 x float>, ptr %a0, align 8
  %v1 = fpext <2 x float> %v0 to <2 x double>
  store i32 0, ptr %a0, align 4
  %m1 = getelementptr i8, ptr %a0, i32 16
  store <2 x double> %v1, ptr %m1, align 16
  ret void
}
