; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=gfx1010 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-agreement
; kind: wrong code, shown by the machine code
; summary: For the signature void (i32 inreg), the caller puts argument 1 (i32 inreg) in $sgpr0, and the callee takes it from $sgpr16.
; compiler: LLVM 22.1.0
; signature: amdgcn/call-agreement/different-place/argument [inreg]
; proof: Machine code: caller: $sgpr0 = COPY %10:vgpr_32
; proof: Machine code: callee: %8:sgpr_32 = COPY $sgpr16
; size: 0
; accepted: yes
; note: A caller and its callee use different scalar registers for an inreg argument

define void @f(i32 inreg %a0) {
b0:
  ret void
}
