; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: node-shape
; summary: t21 (CopyFromReg) takes t18, a value of type i32, where its glue should be. So it is glued to nothing, and the scheduler may overwrite its register first.
; compiler: LLVM 22.1.0
; signature: aarch64/node-shape/value-as-glue/CopyFromReg
; size: 1
; duplicate-of: x86_64/node-shape-f2990c6c.ll
; accepted: yes
; note: An asm output after a flag output takes a value in place of glue

define void @f() {
b0:
  %v0 = call { i32, i64, i32 } asm sideeffect "", "={@cchs},={x8},=r,r,r,~{cc}"(i32 0, i32 16385)
  ret void
}
