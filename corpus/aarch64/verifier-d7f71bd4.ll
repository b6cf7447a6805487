; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+sme2,+sme-i16i64 -force-streaming -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects UMLALL_VG2_M2ZZ_BtoS after Instruction Selection: Bad machine code: Expected a register operand. An instruction's operands differ from its (outs) and (ins).
; diagnostic: Bad machine code: Expected a register operand.
; compiler: LLVM 22.1.0
; signature: aarch64/verifier/verifier/Expected a register operand. | UMLALL_VG2_M2ZZ_BtoS | After Instruction Selection [add, llvm.aarch64.sme.umla.za32.single.vg4x2 on vector]
; size: 2
; accepted: yes
; note: An SME slice that folds to a constant is left as an immediate where a register is needed

declare void @llvm.aarch64.sme.umla.za32.single.vg4x2.nxv16i8(i32, <vscale x 16 x i8>, <vscale x 16 x i8>, <vscale x 16 x i8>)

define void @f(<vscale x 16 x i8> %a0) {
b0:
  %v0 = add i32 0, 4
  call void @llvm.aarch64.sme.umla.za32.single.vg4x2.nxv16i8(i32 %v0, <vscale x 16 x i8> %a0, <vscale x 16 x i8> %a0, <vscale x 16 x i8> %a0)
  ret void
}
