; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Don't know how to custom lower this! It was in AVRTargetLowering::LowerOperation, called from SelectionDAGLegalize::LegalizeOp, called from SelectionDAG::Legalize. The trace ends after the "Optimized type-legalized" DAG of bb.0.
; diagnostic: Don't know how to custom lower this!
; compiler: LLVM 22.1.0
; signature: avr/crash/unreachable/AVRISelLowering.cpp | Don't know how to custom lower this! [llvm.frameaddress]
; size: 1
; accepted: yes
; note: frameaddress is marked for custom lowering, and has none

declare ptr @llvm.frameaddress.p0(i32)

define ptr @f() {
b0:
  %v0 = call addrspace(1) ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %v0
}
