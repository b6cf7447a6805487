; RUN: llc -mtriple=sparc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Unknown type! It was in MVT::getVT, called from EVT::getEVT, called from SparcTargetLowering::LowerCall_32.
; diagnostic: Unknown type!
; compiler: LLVM 22.1.0
; signature: sparc/crash/unreachable/ValueTypes.cpp | Unknown type! [call, ret on aggregate, fp128, vector]
; size: 1
; accepted: yes
; note: A call that passes an aggregate with an fp128 member asks for a type that is not known

declare void @h2({ <2 x i64>, fp128, <2 x i32>, <2 x i64> })

define void @f() {
b0:
  call void @h2({ <2 x i64>, fp128, <2 x i32>, <2 x i64> } zeroinitializer)
  ret void
}
