; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-agreement
; kind: wrong code, shown by a run
; summary: For the signature i32 (i128, i128, ptr, i128, i32), the caller puts bytes 0 to 7 of argument 4 (i128) in $r9, and the callee takes it from stack offset 8. The caller is GlobalISel's, and the callee SelectionDAG's.
; compiler: LLVM 22.1.0
; signature: x86/call-agreement/different-place/argument [ret on wide integer] under GlobalISel
; evidence: input: distinct pointers: %a0 = i128 0xe3e70682c2094cac629f6fbed82c07cd, %a1 = i128 0xf728b4fa42485e3a0a5d2f346baa9455, %a2 = ptr 0x800100, %a3 = i128 0xeb1167b367a9c3787c65c1e582e2e662, %a4 = i32 0xc8a70639
; evidence: expected: i32 0xc8a70639
; evidence: actual: i32 0x67a9c378
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: GlobalISel splits an i128 argument between a register and the stack, and SelectionDAG does not

define i32 @f(i128 %a0, i128 %a1, ptr %a2, i128 %a3, i32 %a4) {
b0:
  ret i32 %a4
}
