; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r6 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a1 on return wrong: expected 0f, but got 0d.
; compiler: LLVM 22.1.0
; signature: mips/execution [fcmp on vector]
; evidence: input: distinct pointers: %a0 = <4 x double> (0xc03e3e70c2094cac, 0xc0182e2ef728b4fa, 0xc017a024f7c1bd87, 0xc0023a7781332876), %a1 = ptr 0x800100
; evidence: expected: 0f
; evidence: actual: 0d
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: On R6, the result of a floating-point compare is inverted as if it were 0 or 1, and then used as 0 or -1

define void @f(<4 x double> %a0, ptr %a1) {
b0:
  %v0 = fcmp une <4 x double> %a0, zeroinitializer
  store <4 x i1> %v0, ptr %a1, align 1
  ret void
}
