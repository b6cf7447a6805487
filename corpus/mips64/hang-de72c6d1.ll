; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mattr=+msa,+fp64 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: hang
; kind: crash
; summary: The compiler did not finish within its time and memory. It was in SelectionDAG::Combine.
; diagnostic: the compiler did not finish within its time and memory
; compiler: LLVM 22.1.0
; signature: mips/hang/hang/SelectionDAG::Combine
; size: 2
; accepted: yes
; note: With MSA, the combiner loops for ever on a select of a strict vector floor

declare <2 x double> @llvm.experimental.constrained.floor.v2f64(<2 x double>, metadata)

define <2 x double> @f(<2 x double> %a0, <2 x i1> %a1) strictfp {
b0:
  %v0 = call <2 x double> @llvm.experimental.constrained.floor.v2f64(<2 x double> %a0, metadata !"fpexcept.strict") strictfp
  %v1 = select <2 x i1> %a1, <2 x double> %v0, <2 x double> zeroinitializer
  ret <2 x double> %v1
}
