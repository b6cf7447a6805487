; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Type-legalized DAG gets the value copied to $xmm0 wrong: 0x6b44 in place of 0x6b43.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/wrong-value/Type-legalized [sitofp on bfloat, wide integer]
; proof: input: %0 = 0xffffffffffffffff, %1 = 0xc37fff
; proof: expected: 0x6b43 (Initial)
; proof: actual: 0x6b44 (Type-legalized)
; proof: Initial: t5: i128 = build_pair [ORD=1] t2, t4
; proof: Initial: t6: bf16 = sint_to_fp [ORD=2] t5
; proof: Initial: t7: f16 = bitcast [ORD=3] t6
; proof: Type-legalized: t29: f32,ch,glue = CopyFromReg [ORD=2] t27, Register:f32 $xmm0, t27:1
; proof: Type-legalized: t13: i16 = fp_to_bf16 [ORD=2] t29
; proof: Type-legalized: t14: f16 = bitcast [ORD=3] t13
; evidence: input: distinct pointers, telling values: %a0 = i128 0x245ffffffffffffffffffffffff
; evidence: expected: bfloat 0x7411
; evidence: actual: bfloat 0x7412
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: sitofp of i128 to bfloat goes through float, and so rounds twice

define bfloat @f(i128 %a0) {
b0:
  %v0 = sitofp i128 %a0 to bfloat
  ret bfloat %v0
}
