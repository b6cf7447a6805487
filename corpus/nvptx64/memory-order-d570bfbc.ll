; RUN: llc -mtriple=nvptx64-nvidia-cuda -O2 -pre-RA-sched=list-burr -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by the machine code
; summary: The load of %a0 (t18) must come before the call of @grown (t10), but no chain orders them: no access may cross the call of @grown.
; compiler: LLVM 22.1.0
; signature: nvptx/order/unordered/Legalized rebuilt
; proof: The call of @grown runs before the load of %a0, which it must follow: no access may cross the call of @grown.
; proof: IR: %v0 = load i1, ptr %a0, align 1
; proof: IR: call void @grown()
; proof: Machine code: CALL_UNI @grown, 0, 0
; proof: Machine code: %1:b16 = LD_i16 0, 0, 0, 3, 8, -1, %0:b64, 0 :: (load (s8) from %ir.a0)
; proof: The rule is broken under the default scheduler too, whose code is right.
; size: 4
; accepted: yes
; note: An i1 load loses its chain and moves past a store to its address

declare void @grown()

define void @f(ptr %a0) {
b0:
  %v0 = load i1, ptr %a0, align 1
  call void @grown()
  store i32 0, ptr %a0, align 4
  store i1 %v0, ptr %a0, align 1
  ret void
}
