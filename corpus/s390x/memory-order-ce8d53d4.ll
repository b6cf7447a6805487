; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by the machine code
; summary: The load of %a0 (t6) must come before the store to %a0 (t18), but no chain orders them: they touch the same bytes.
; compiler: LLVM 22.1.0
; signature: s390x/order/unordered/Optimized lowered rechained SystemZISD::STCKF
; proof: The store to %a0 runs before the load of %a0, which it must follow: they touch the same bytes.
; proof: IR: %v1 = load i128, ptr %a0, align 16
; proof: IR: store i64 %v0, ptr %a0, align 8
; proof: Machine code: STCKF %0:addr64bit, 0, implicit-def dead $cc :: (store (s64) into %ir.a0)
; proof: Machine code: MVC %0:addr64bit, 32, 8, %0:addr64bit, 0 :: (store (s64) into %ir.m1, align 32), (load (s64) from %ir.a0, align 16)
; size: 5
; accepted: yes
; note: A store of readcyclecounter becomes STCKF and moves ahead of a load from its address

declare i64 @llvm.readcyclecounter()

define void @f(ptr %a0) {
b0:
  %v0 = call i64 @llvm.readcyclecounter()
  %v1 = load i128, ptr %a0, align 16
  %v2 = insertelement <2 x i128> zeroinitializer, i128 %v1, i32 0
  store i64 %v0, ptr %a0, align 8
  %m1 = getelementptr i8, ptr %a0, i32 32
  store <2 x i128> %v2, ptr %m1, align 32
  ret void
}
