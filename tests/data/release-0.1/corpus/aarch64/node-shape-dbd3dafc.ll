; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: node-shape
; summary: t13 (CopyFromReg) takes t10, a value of type i32, where its glue should be. So it is glued to nothing, and the scheduler may overwrite its register first.
; compiler: LLVM 22.1.0
; signature: aarch64/node-shape/value-as-glue/CopyFromReg
; size: 1
; accepted: yes
; note: reported as PR 1234

define { i32, double } @f() {
b0:
  %v0 = call { i32, double } asm "", "={@ccne},=w,~{cc}"()
  ret { i32, double } %v0
}
