; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects COPY after Eliminate PHI nodes for register allocation: Bad machine code: illegal copy from vector register to SGPR.
; diagnostic: Bad machine code: illegal copy from vector register to SGPR
; compiler: LLVM 22.1.0
; signature: amdgcn/verifier/verifier/illegal copy from vector register to SGPR | After Eliminate PHI nodes for register allocation
; size: 1
; accepted: yes
; note: Passing a divergent value inreg copies a vector register to a scalar one

declare void @h0(i32 inreg)

define void @f(i32 %a0) {
b0:
  call void @h0(i32 inreg %a0)
  ret void
}
