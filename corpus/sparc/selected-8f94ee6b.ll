; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t20 (extract_vector_elt). The matcher's last refusals were at index 3749, 3761, 3747. The compiler says: Cannot select: t20: i32 = extract_vector_elt [ORD=2] [ID=12] # D:0 t23, t19.
; diagnostic: Cannot select: t20: i32 = extract_vector_elt [ORD=2] [ID=12] # D:0 t23, t19
; compiler: LLVM 22.1.0
; signature: sparc/selected/cannot-select/cannot select extract_vector_elt [extractelement on vector]
; size: 1
; accepted: yes
; note: An extractelement of <1 x i64> at a variable index has no pattern

define i64 @f(i32 %a0) {
b0:
  %v0 = extractelement <1 x i64> zeroinitializer, i32 %a0
  ret i64 %v0
}
