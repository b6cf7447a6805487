; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: TargetLowering.h:1723: llvm::MVT llvm::TargetLoweringBase::getTypeToPromoteTo(unsigned int, llvm::MVT) const: Assertion `getOperationAction(Op, VT) == Promote && "This operation isn't promoted!"' failed.
; diagnostic: TargetLowering.h:1723: llvm::MVT llvm::TargetLoweringBase::getTypeToPromoteTo(unsigned int, llvm::MVT) const: Assertion `getOperationAction(Op, VT) == Promote && "This operation isn't promoted!"' failed.
; compiler: LLVM 22.1.0
; signature: s390x/crash/assertion/getTypeToPromoteTo | getOperationAction(Op, VT) == Promote && "This operation isn't promoted!" | TargetLoweringBase::getTypeToPromoteTo | SelectionDAGLegalize::PromoteNode | SelectionDAG::Legalize
; size: 1
; accepted: yes
; note: lrint of half is promoted although it has no type to be promoted to

declare i64 @llvm.lrint.i64.f16(half)

define i64 @f() {
b0:
  %v0 = call i64 @llvm.lrint.i64.f16(half zeroinitializer)
  ret i64 %v0
}
