; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+lsfe -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t4 (AtomicLoadFMinimum). AtomicExpand left it for the target to select, or was not run. The matcher's last refusals were at index 491077. The compiler says: Cannot select: t4: f128,ch = AtomicLoadFMinimum<(load store monotonic (s128) on %ir.a0)> [ORD=2] [ID=9] # D:0 t0, t2, t8.
; diagnostic: Cannot select: t4: f128,ch = AtomicLoadFMinimum<(load store monotonic (s128) on %ir.a0)> [ORD=2] [ID=9] # D:0 t0, t2, t8
; compiler: LLVM 22.1.0
; signature: aarch64/selected/cannot-select/cannot select AtomicLoadFMinimum [atomicrmw, fminimum on fp128]
; size: 1
; accepted: yes
; note: With LSFE, atomicrmw fminimum of fp128 has no pattern

define void @f(ptr %a0) {
b0:
  %v0 = atomicrmw fminimum ptr %a0, fp128 zeroinitializer monotonic, align 16
  ret void
}
