; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it jumps to 0xb4862b21fb97d435.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/bad-jump/tailcc
; proof: It goes wrong when the machine pass 'shrink-wrap' runs: it is right with -opt-bisect-limit=40, and wrong with 41.
; evidence: input: distinct pointers: %a0 = float 0x41e104a6, %a1 = <8 x i32> (0xa5d2f34, 0x42485e3a, 0xf728b4fa, 0x82e2e662, 0x7c65c1e5, 0x67a9c378, 0xeb1167b3, 0xc8a70639), %a2 = <8 x i32> (0xd4713d60, 0x4da5e709, 0xf7c1bd87, 0x7a024204, 0x5ba91faf, 0x9558867f, 0xe443df78, 0xe87a1613), %a3 = <8 x i32> (0x37ebdcd9, 0x81332876, 0x23a7711a, 0x48268673, 0x23c6612f, 0xc17c6279, 0x1846d424, 0x9e4d6e3c), %a4 = i1 0x1, %a5 = <8 x i32> (0x40212ef7, 0xfcbd04c3, 0xe8e5216a, 0x88561712, 0xfb97d435, 0xb4862b21, 0xcf6a659e, 0x9a164106)
; evidence: expected: a return
; evidence: actual: it jumps to 0xb4862b21fb97d435
; evidence: run by: the embedded emulator
; evidence: with GlobalISel: the same
; evidence: with FastISel: the same
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 3
; accepted: yes
; note: A shrink-wrapped tailcc function does not pop its arguments on its early exit

declare void @h1()
define tailcc void @f(float %a0, <8 x i32> %a1, <8 x i32> %a2, <8 x i32> %a3, i1 %a4, <8 x i32> %a5) {
b0:
  br i1 %a4, label %b1, label %b2
b1:
  ret void
b2:
  call void @h1()
  ret void
}
