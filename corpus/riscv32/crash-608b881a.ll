; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MachineValueType.h:215: llvm::MVT llvm::MVT::changeVectorElementType(llvm::MVT) const: Assertion `VecTy.SimpleTy != MVT::INVALID_SIMPLE_VALUE_TYPE && "Simple vector VT not representable by simple integer vector VT!"' failed.
; diagnostic: MachineValueType.h:215: llvm::MVT llvm::MVT::changeVectorElementType(llvm::MVT) const: Assertion `VecTy.SimpleTy != MVT::INVALID_SIMPLE_VALUE_TYPE && "Simple vector VT not representable by simple integer vector VT!"' failed.
; compiler: LLVM 22.1.0
; signature: riscv/crash/assertion/changeVectorElementType | VecTy.SimpleTy != MVT::INVALID_SIMPLE_VALUE_TYPE && "Simple vector VT not representable by simple integer vector VT!" | lowerFP_TO_INT_SAT | RISCVTargetLowering::LowerOperation | VectorLegalizer::LegalizeOp
; size: 1
; accepted: yes
; note: A saturating conversion to a vector of i1 asks for a type that does not exist

declare <8 x i1> @llvm.fptosi.sat.v8i1.v8f32(<8 x float>)

define <8 x i1> @f() {
b0:
  %v0 = call <8 x i1> @llvm.fptosi.sat.v8i1.v8f32(<8 x float> zeroinitializer)
  ret <8 x i1> %v0
}
