; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-agreement
; kind: wrong code, shown by a run
; summary: For the signature i32 (i32, [4 x i128], i32), the caller puts bytes 32 to 47 of argument 2 ([4 x i128]) in $x5 and $x6, and the callee takes it from stack offset 32 and stack offset 40. The caller is GlobalISel's, and the callee SelectionDAG's.
; compiler: LLVM 22.1.0
; signature: aarch64/call-agreement/different-place/argument [ret on aggregate, wide integer] under GlobalISel
; evidence: input: distinct pointers: %a0 = i32 0xd82c07cd, %a1 = [4 x i128] (0x6baa9455e3e70682c2094cac629f6fbe, 0x82e2e662f728b4fa42485e3a0a5d2f34, 0xc8a70639eb1167b367a9c3787c65c1e5, 0x7a024204f7c1bd874da5e709d4713d60), %a2 = i32 0x5ba91faf
; evidence: expected: i32 0x5ba91faf
; evidence: actual: i32 0xe3e70682
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with SelectionDAG: as expected
; evidence: with FastISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: Under GlobalISel, a caller and its callee disagree on where an array of i128 goes

define i32 @f(i32 %a0, [4 x i128] %a1, i32 %a2) {
b0:
  ret i32 %a2
}
