; RUN: llc -mtriple=amdgcn-amd-amdhsa -O2 -mcpu=gfx90a -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects V_READFIRSTLANE_B32 after Instruction Selection: Bad machine code: Illegal virtual register for instruction. A register is not of the class that the instruction's operand needs. Expected a VRegOrLds_32 register, but got a VReg_64_Align2 register.
; diagnostic: Bad machine code: Illegal virtual register for instruction
; compiler: LLVM 22.1.0
; signature: amdgcn/verifier/verifier/Illegal virtual register for instruction | V_READFIRSTLANE | After Instruction Selection [asm, fptosi, llvm.ldexp, shufflevector on half, vector]
; size: 6
; accepted: yes
; note: A vector of half from an asm gives V_READFIRSTLANE a register of the wrong class

declare <3 x half> @llvm.ldexp.v3f16.v3i32(<3 x half>, <3 x i32>)

define void @f() {
b0:
  %v0 = call <4 x half> asm "; def $0", "=s"()
  %v1 = shufflevector <4 x half> %v0, <4 x half> <half 0x7FF0000000000000, half 0x7FF0000000000000, half 0x7FF0000000000000, half 0x7FF0000000000000>, <3 x i32> <i32 0, i32 6, i32 2>
  %v2 = fptosi <3 x half> %v1 to <3 x i32>
  %v3 = call <3 x half> @llvm.ldexp.v3f16.v3i32(<3 x half> %v1, <3 x i32> %v2)
  %v4 = shufflevector <3 x half> %v3, <3 x half> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  call void asm sideeffect "; use $0", "{s[8:9]}"(<4 x half> %v4)
  ret void
}
