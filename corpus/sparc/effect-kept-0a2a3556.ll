; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The volatile load of %a0 (t10) is gone.
; compiler: LLVM 22.1.0
; signature: sparc/effect-kept/lost/Optimized legalized load
; proof: Legalized: t10: f64,ch = load<(load (s64) from %ir.a0 + 8)> [ORD=2] t0, t9, undef:i32
; proof: Legalized: t16: ch = TokenFactor [ORD=2] t8:1, t10:1
; proof: Legalized: t7: ch = SPISD::RET_GLUE [ORD=3] t16, Constant:i32<8>
; proof: Optimized legalized: t7: ch = SPISD::RET_GLUE [ORD=3] t0, Constant:i32<8>
; size: 1
; accepted: yes
; note: A volatile fp128 load is split into plain loads, which are deleted

define void @f(ptr %a0) {
b0:
  %v0 = load volatile fp128, ptr %a0, align 16
  ret void
}
