; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mcpu=mips64r6 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MipsISelLowering.cpp:2124: llvm::SDValue llvm::MipsTargetLowering::lowerFSETCC(llvm::SDValue, llvm::SelectionDAG&) const: Assertion `!Subtarget.hasMips32r6() && !Subtarget.hasMips64r6()' failed.
; diagnostic: MipsISelLowering.cpp:2124: llvm::SDValue llvm::MipsTargetLowering::lowerFSETCC(llvm::SDValue, llvm::SelectionDAG&) const: Assertion `!Subtarget.hasMips32r6() && !Subtarget.hasMips64r6()' failed.
; compiler: LLVM 22.1.0
; signature: mips/crash/assertion/lowerFSETCC | !Subtarget.hasMips32r6() && !Subtarget.hasMips64r6() [llvm.experimental.constrained.fcmps]
; size: 1
; accepted: yes
; note: On R6, a strict compare goes to the lowering for earlier revisions

declare i1 @llvm.experimental.constrained.fcmps.f32(float, float, metadata, metadata)

define i1 @f() strictfp {
b0:
  %v0 = call i1 @llvm.experimental.constrained.fcmps.f32(float zeroinitializer, float -1.5, metadata !"olt", metadata !"fpexcept.ignore") strictfp
  ret i1 %v0
}
