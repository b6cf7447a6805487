; RUN: llc -mtriple=lanai-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: hang
; kind: crash
; summary: The compiler did not finish within its time and memory. It was in SelectionDAG::Combine.
; diagnostic: the compiler did not finish within its time and memory
; compiler: LLVM 22.1.0
; signature: lanai/hang/hang/SelectionDAG::Combine
; size: 1
; accepted: yes
; note: The combiner loops for ever on a select that negates an i1

define i1 @f(i1 %a0) {
b0:
  %v0 = select i1 %a0, i1 false, i1 true
  ret i1 %v0
}
