; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=gfx1100 -mattr=-real-true16 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t3 (fp_to_sint). The matcher's last refusals were at index 882937, 883146, 883624, 882934, 883783, 883868. The compiler says: Cannot select: t3: i1 = fp_to_sint [ORD=2] [ID=4] # D:1 t2.
; diagnostic: Cannot select: t3: i1 = fp_to_sint [ORD=2] [ID=4] # D:1 t2
; compiler: LLVM 22.1.0
; signature: amdgcn/selected/cannot-select/cannot select fp_to_sint [fptosi on bfloat]
; size: 1
; accepted: yes
; note: On gfx1100, fptosi of bfloat to i1 has no pattern

define i1 @f(bfloat %a0) {
b0:
  %v0 = fptosi bfloat %a0 to i1
  ret i1 %v0
}
