; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The store to %a0 (t6) is gone.
; compiler: LLVM 22.1.0
; signature: mips/effect-kept/lost/Legalized ReadCycleCounter
; proof: Optimized lowered: t6: ch = store<(store (s32) into %ir.a0, align 8)> [ORD=2] t0, Constant:i32<0>, t2, undef:i64
; proof: Optimized lowered: t7: i64,ch = ReadCycleCounter [ORD=3] t6
; proof: Optimized lowered: t8: ch = MipsISD::Ret [ORD=4] t7:1
; proof: Legalized: t8: ch = MipsISD::Ret [ORD=4] t14:1
; size: 2
; accepted: yes
; note: readcyclecounter drops its chain, so earlier stores and calls vanish

declare i64 @llvm.readcyclecounter()

define void @f(ptr %a0) {
b0:
  store i32 0, ptr %a0, align 8
  %v0 = call i64 @llvm.readcyclecounter()
  ret void
}
