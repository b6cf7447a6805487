; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=tahiti -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t19 (load). It is an extending load (anyext) from i8 to i32, which is Legal unless the target says otherwise. The matcher's last refusals were at index 333054, 335408, 335510, 335611, 335716, 335814, 337428, 335714.
; diagnostic: Cannot select: t19: i32,ch = load<(load (s8) from %ir.a0 + 2, align 2), anyext from i8> [ORD=2] [ID=12] # D:1 t0, t18, undef:i64 [ID=3] # D:0
; compiler: LLVM 22.1.0
; signature: amdgcn/selected/cannot-select/cannot select load [load, ret]
; size: 1
; accepted: yes
; note: On tahiti, a load of i17 has no pattern

define i17 @f(ptr %a0) {
b0:
  %v0 = load i17, ptr %a0, align 2
  ret i17 %v0
}
