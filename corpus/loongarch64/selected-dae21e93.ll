; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t26 (strict_fp_to_bf16). The matcher failed at index 0: no pattern starts with this opcode. The compiler says: Cannot select: t26: i64,ch = strict_fp_to_bf16 [ORD=2] [ID=9] # D:0 t3:1, t3.
; diagnostic: Cannot select: t26: i64,ch = strict_fp_to_bf16 [ORD=2] [ID=9] # D:0 t3:1, t3
; compiler: LLVM 22.1.0
; signature: loongarch/selected/cannot-select/cannot select strict_fp_to_bf16
; alias: loongarch/crash/cannot-select/cannot select strict_fp_to_bf16
; size: 2
; accepted: yes
; note: In a strictfp function, a bfloat that crosses a block is converted by a node with no pattern

declare void @h1(bfloat)

define void @f(bfloat %a0) strictfp {
b0:
  br label %b1
b1:
  call void @h1(bfloat %a0) strictfp
  ret void
}
