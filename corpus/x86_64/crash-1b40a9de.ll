; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O0 -fast-isel=false -global-isel=false -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Can't create an unknown libcall! It was in SelectionDAGLegalize::ExpandFPLibCall, called from SelectionDAGLegalize::ConvertNodeToLibcall, called from SelectionDAG::Legalize. The trace ends after the "Type-legalized" DAG of bb.0.
; diagnostic: Can't create an unknown libcall!
; compiler: LLVM 22.1.0
; signature: x86/crash/unreachable/LegalizeDAG.cpp | Can't create an unknown libcall! [llvm.experimental.constrained.frem on half]
; size: 1
; accepted: yes
; note: A strict frem of half asks for a library call that does not exist

declare half @llvm.experimental.constrained.frem.f16(half, half, metadata, metadata)

define half @f() strictfp {
b0:
  %v0 = call half @llvm.experimental.constrained.frem.f16(half zeroinitializer, half zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret half %v0
}
