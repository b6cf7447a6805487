; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t15 (strict_fp_to_bf16). The matcher failed at index 0: no pattern starts with this opcode. The compiler says: Cannot select: t15: i32,ch = strict_fp_to_bf16 [ORD=2] [ID=5] # D:0 t2:1, t2.
; diagnostic: Cannot select: t15: i32,ch = strict_fp_to_bf16 [ORD=2] [ID=5] # D:0 t2:1, t2
; compiler: LLVM 22.1.0
; signature: riscv/selected/cannot-select/cannot select strict_fp_to_bf16 [br, ret on bfloat]
; size: 1
; accepted: yes
; note: In a strictfp function, a bfloat that crosses a block is converted by a node with no pattern

define bfloat @f(bfloat %a0) strictfp {
b0:
  br label %b1
b1:
  ret bfloat %a0
}
