; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -mattr=+hvxv68,+hvx-length128b -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t10 (store). It is a plain store of v64i1. The matcher's last refusals were at index 32717, 33060, 33736, 34097, 34773, 35134, 35811, 22276.
; diagnostic: Cannot select: t10: ch = store<(store (s64))> [ORD=2] [ID=8] # D:0 t4, HexagonISD::QFALSE:v64i1 [ORD=2] [ID=4] # D:0, t5, undef:i32 [ID=3] # D:0
; compiler: LLVM 22.1.0
; signature: hexagon/selected/cannot-select/cannot select store [ret on vector]
; size: 0
; accepted: yes
; note: With HVX, a <64 x i1> result is returned through a store that has no pattern

define <64 x i1> @f() {
b0:
  ret <64 x i1> zeroinitializer
}
