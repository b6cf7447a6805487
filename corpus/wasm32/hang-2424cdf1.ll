; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -mattr=+simd128,+atomics,+bulk-memory,+tail-call -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: hang
; kind: crash
; summary: The compiler did not finish within its time and memory. It was in SelectionDAG::LegalizeTypes.
; diagnostic: the compiler did not finish within its time and memory
; compiler: LLVM 22.1.0
; signature: wasm/hang/hang/SelectionDAG::LegalizeTypes
; size: 1
; accepted: yes
; note: With SIMD, type legalization never ends on a compare of <4 x half>

define <4 x i1> @f(<4 x half> %a0) {
b0:
  %v0 = fcmp oeq <4 x half> zeroinitializer, %a0
  ret <4 x i1> %v0
}
