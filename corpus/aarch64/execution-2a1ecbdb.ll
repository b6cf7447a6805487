; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a1+10 on return wrong: expected 00 00 00 00 00 00, but got 16 ce e6 83 20 eb.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/memory/aggregate masked.compressstore usub.with.overflow vector
; evidence: input: distinct pointers: %a0 = <8 x i16> (0xd82c, 0x629f, 0xc209, 0xe3e7, 0x6baa, 0xa5d, 0x4248, 0xf728), %a1 = ptr 0x800100
; evidence: expected: 00 00 00 00 00 00
; evidence: actual: 16 ce e6 83 20 eb
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 3
; accepted: yes
; note: A vector usub.with.overflow gives its difference in place of its overflow mask

declare { <8 x i16>, <8 x i1> } @llvm.usub.with.overflow.v8i16(<8 x i16>, <8 x i16>)
declare void @llvm.masked.compressstore.v8i16(<8 x i16>, ptr, <8 x i1>)
define void @f(<8 x i16> %a0, ptr %a1) {
b0:
  %v0 = call { <8 x i16>, <8 x i1> } @llvm.usub.with.overflow.v8i16(<8 x i16> zeroinitializer, <8 x i16> %a0)
  %v1 = extractvalue { <8 x i16>, <8 x i1> } %v0, 1
  call void @llvm.masked.compressstore.v8i16(<8 x i16> zeroinitializer, ptr %a1, <8 x i1> %v1)
  ret void
}
