; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -force-streaming-compatible -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t8 (AArch64ISD::FCVTXN). It is the target's own node, so its lowering built it, in a form that gives f32 and takes f64. The matcher's last refusals were at index 505233. The compiler says: Cannot select: t8: f32 = AArch64ISD::FCVTXN [ORD=2] [ID=8] # D:0 t2.
; diagnostic: Cannot select: t8: f32 = AArch64ISD::FCVTXN [ORD=2] [ID=8] # D:0 t2
; compiler: LLVM 22.1.0
; signature: aarch64/selected/cannot-select/cannot select AArch64ISD::FCVTXN
; size: 1
; accepted: yes
; note: In streaming-compatible code, fptrunc of double to bfloat has no pattern

define bfloat @f(double %a0) {
b0:
  %v0 = fptrunc double %a0 to bfloat
  ret bfloat %v0
}
