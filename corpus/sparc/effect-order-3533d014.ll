; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -pre-RA-sched=fast -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-order
; kind: wrong code, shown by the machine code
; summary: The volatile store to %a0 (t24) must come before the volatile store to %m1 (t40), but no chain orders them: both have side effects.
; compiler: LLVM 22.1.0
; signature: sparc/order/unordered/Optimized legalized volatile store made plain at Legalized
; proof: The volatile store to %m1 runs before the volatile store to %a0, which it must follow: both have side effects.
; proof: IR: store volatile i1 false, ptr %a0, align 1
; proof: IR: store volatile fp128 zeroinitializer, ptr %m1, align 16
; proof: Machine code: STDFri %0:intregs, 72, killed %8:dfpregs :: (store (s64) into %ir.m1 + 8)
; proof: Machine code: STBrr %0:intregs, $g0, killed %9:intregs :: (volatile store (s8) into %ir.a0)
; proof: The rule is broken under the default scheduler too, whose code is right.
; size: 2
; duplicate-of: sparc/effect-kept-0a2a3556.ll
; accepted: yes
; note: A volatile fp128 store is split into plain stores, which move past another volatile store

define void @f(ptr %a0) {
b0:
  store volatile i1 false, ptr %a0, align 1
  %m1 = getelementptr i8, ptr %a0, i32 64
  store volatile fp128 zeroinitializer, ptr %m1, align 16
  ret void
}
