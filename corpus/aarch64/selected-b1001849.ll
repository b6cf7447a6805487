; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+sve -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t7 (store). It is a plain store of nxv2i1. The matcher's last refusals were at index 191159, 191233, 191255, 191287, 191319, 191351, 191383, 188766.
; diagnostic: Cannot select: t7: ch = store<(store (<vscale x 1 x s8>) into %ir.a0)> [ORD=2] [ID=6] # D:0 t0, t4, t2, undef:i64 [ID=2] # D:0
; compiler: LLVM 22.1.0
; signature: aarch64/selected/cannot-select/cannot select store [ret, store on vector]
; size: 1
; accepted: yes
; note: A store of a predicate with fewer than sixteen lanes has no pattern

define void @umax_i64_out_of_range(ptr %a0) {
b0:
  store <vscale x 2 x i1> zeroinitializer, ptr %a0, align 1
  ret void
}
