; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: node-shape
; kind: latent
; summary: t21 (CopyFromReg) takes t18, a value of type i32, where its glue should be. So it is glued to nothing, and the scheduler may overwrite its register first.
; compiler: LLVM 22.1.0
; signature: aarch64/node-shape/value-as-glue/CopyFromReg
; proof: Initial: t21: i64,ch,glue = CopyFromReg [ORD=2] t18:1, Register:i64 $x8, t18
; proof: Initial: t18: i32,ch,glue = CopyFromReg [ORD=2] t17, Register:i32 $nzcv, t17:1
; proof: No wrong code showed in it, or in 14 variants of it. It was not run.
; size: 1
; duplicate-of: x86_64/node-shape-f2990c6c.ll
; accepted: yes
; note: An asm output after a flag output takes a value in place of glue

define void @f() {
b0:
  %v0 = call { i32, i64, i32 } asm sideeffect "", "={@cchs},={x8},=r,r,r,~{cc}"(i32 0, i32 16385)
  ret void
}
