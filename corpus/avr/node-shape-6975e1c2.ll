; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: node-shape
; kind: latent
; summary: t22 (CopyToReg) takes t2, a value of type i16, where its chain should be.
; compiler: LLVM 22.1.0
; signature: avr/node-shape/value-as-chain/CopyToReg
; proof: Optimized legalized: t2: i16,ch = CopyFromReg [ORD=1] t0, Register:i16 %0
; proof: Selected: t22: ch = CopyToReg [ORD=1] t2, Register:i16 %3, t2
; proof: Selected: t2: i16,ch = CopyFromReg [ORD=1] t0, Register:i16 %0
; proof: No wrong code showed in it, or in 19 variants of it. It was not run.
; size: 1
; accepted: yes
; note: An asm memory operand's address is used as a chain

define void @f(ptr %a0) {
b0:
  %v0 = call i16 asm sideeffect "", "=r,*m,r,~{r2}"(ptr elementtype(i16) %a0, i16 0)
  ret void
}
