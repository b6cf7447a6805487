; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; summary: The load of %a0 (t11) must come before the store to %a0 (t20), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: s390x/order/unordered/Legalized chain taken by load
; size: 3
; accepted: yes
; note: A bitcast of a load takes the chain of a load that is still used

define void @f(ptr %a0) {
b0:
  %v0 = load <1 x float>, ptr %a0, align 4
  %v1 = shufflevector <1 x float> %v0, <1 x float> zeroinitializer, <3 x i32> <i32 0, i32 1, i32 0>
  store <3 x float> %v1, ptr %a0, align 16
  ret void
}
