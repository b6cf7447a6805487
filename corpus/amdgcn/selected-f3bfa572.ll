; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=gfx803 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t21 (store). It is a truncating store from v8i16 to v8i1, which is Legal unless the target says otherwise. The matcher's last refusals were at index 398276, 398370, 398464, 398559, 398653, 398752, 398842, 398936.
; diagnostic: Cannot select: t21: ch = store<(store (s8) into %ir.a1), trunc to v8i1> [ORD=3] [ID=21] # D:1 t0, t28, t14, undef:i64 [ID=7] # D:0
; compiler: LLVM 22.1.0
; signature: amdgcn/selected/cannot-select/cannot select store
; alias: amdgcn/crash/cannot-select/cannot select store
; size: 2
; accepted: yes
; note: A store of <8 x i16> truncated to i1 lanes has no pattern

define void @f(<8 x i16> %a0, ptr %a1) {
b0:
  %v0 = trunc <8 x i16> %a0 to <8 x i1>
  store <8 x i1> %v0, ptr %a1, align 1
  ret void
}
