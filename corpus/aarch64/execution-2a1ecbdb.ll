; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code gets the memory at %a1+8 on return wrong: expected 00 00 00 00 00 00 00 00, but got ba 4d 16 ce e6 83 20 eb.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/memory/aggregate masked.compressstore usub.with.overflow vector
; evidence: input: distinct pointers: %a0 = <8 x i16> (0x789f, 0x9c76, 0x1b60, 0xe780, 0xdcec, 0x4685, 0xaddf, 0x58bc), %a1 = ptr 0x800100
; evidence: expected: 00 00 00 00 00 00 00 00
; evidence: actual: ba 4d 16 ce e6 83 20 eb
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
