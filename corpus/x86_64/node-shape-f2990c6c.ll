; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: node-shape
; kind: latent
; summary: t18 (CopyFromReg) takes t14, a value of type i32, where its glue should be. So it is glued to nothing, and the scheduler may overwrite its register first.
; compiler: LLVM 22.1.0
; signature: x86/node-shape/value-as-glue/CopyFromReg
; proof: Initial: t18: i32,ch,glue = CopyFromReg [ORD=2] t14:1, Register:i32 $eflags, t14
; proof: Initial: t14: i32,ch,glue = CopyFromReg [ORD=2] t13, Register:i32 $eflags, t13:1
; proof: No wrong code showed in it, or in 14 variants of it. It was not run.
; size: 1
; accepted: yes
; note: An asm's second flag output is not glued, so its flags can be overwritten https://github.com/llvm/llvm-project/issues/58458

define void @f() {
b0:
  %v0 = call { i32, i32 } asm sideeffect "", "={@ccc},={@cco},{ax},~{memory},~{flags}"(i32 0)
  ret void
}
