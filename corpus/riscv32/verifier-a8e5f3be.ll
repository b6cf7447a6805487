; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v,+zvl256b,+zvfhmin,+zfhmin -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects PseudoVFCVT_F_X_V_M1_E64_MASK after Instruction Selection: Bad machine code: Using a killed virtual register.
; diagnostic: Bad machine code: Using a killed virtual register
; compiler: LLVM 22.1.0
; signature: riscv/verifier/verifier/Using a killed virtual register | PseudoVFCVT_F_X_V_MASK | After Instruction Selection
; size: 2
; accepted: yes
; note: A strict vector nearbyint uses a register after killing it

declare <4 x double> @llvm.experimental.constrained.nearbyint.v4f64(<4 x double>, metadata, metadata)
declare ptr @llvm.stacksave.p0()

define void @f() strictfp {
b0:
  %v0 = call <4 x double> @llvm.experimental.constrained.nearbyint.v4f64(<4 x double> zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %v1 = call ptr @llvm.stacksave.p0() strictfp
  ret void
}
