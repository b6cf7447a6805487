; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it jumps to 0xa5a5a5a5a5a5a5a5.
; compiler: LLVM 22.1.0
; signature: x86/execution/bad-jump/tailcc
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = i128 0xe3e70682c2094cac629f6fbed82c07cd, %a1 = i128 0xf728b4fa42485e3a0a5d2f346baa9455, %a2 = i128 0xeb1167b367a9c3787c65c1e582e2e662, %a3 = i128 0xf7c1bd874da5e709d4713d60c8a70639, %a4 = i32 0x7a024204
; evidence: expected: a return
; evidence: actual: it jumps to 0xa5a5a5a5a5a5a5a5
; evidence: run by: the embedded emulator
; evidence: with GlobalISel: wrong in another way (the end of the run: it jumps to 0xa5a5a5a57a024204)
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: A tailcc, stdcall or fastcall callee pops fewer bytes than its caller expects, with 16-byte-aligned stack arguments

define tailcc void @f(i128 %a0, i128 %a1, i128 %a2, i128 %a3, i32 %a4) {
b0:
  ret void
}
