; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mcpu=sapphirerapids -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: memory-order
; kind: wrong code, shown by the machine code
; summary: The load of %a0 (t7) must come before the atomic store to %m1 (t28), but no chain orders them: no access may cross the atomic store to %m1.
; compiler: LLVM 22.1.0
; signature: x86/order/unordered/Optimized type-legalized rechained store
; proof: The atomic store to %m1 runs before the load of %a0, which it must follow: no access may cross the atomic store to %m1.
; proof: IR: %v0 = load i32, ptr %a0, align 8
; proof: IR: store atomic i128 0, ptr %m1 seq_cst, align 16
; proof: Machine code: VMOVDQA64Z128mr %0:gr64, 1, $noreg, 112, $noreg, killed %2:vr128x :: (store seq_cst (s128) into %ir.m1)
; proof: Machine code: %3:gr32 = ADD32rm %1:gr32(tied-def 0), %0:gr64, 1, $noreg, 0, $noreg, implicit-def dead $eflags :: (load (s32) from %ir.a0, align 8)
; size: 3
; accepted: yes
; note: A load moves past a 128-bit atomic release store

define i32 @f(ptr %a0, i32 %grown0) {
b0:
  %v0 = load i32, ptr %a0, align 8
  %m1 = getelementptr i8, ptr %a0, i32 112
  store atomic i128 0, ptr %m1 seq_cst, align 16
  %grown1 = add i32 %v0, %grown0
  ret i32 %grown1
}
