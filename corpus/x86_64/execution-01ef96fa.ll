; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code does not return as it should: it jumps to 0xa5a5a5a5a5a5a5a5.
; compiler: LLVM 22.1.0
; signature: x86/execution/bad-jump/tailcc
; evidence: input: distinct pointers: %a0 = i128 0x789f64c84d265667eaabc7997462566e, %a1 = i128 0x9c7692d0cf264d864409864e02dc00ac, %a2 = i128 0x1b600fb3a09babc68b83d1e0f705ea4e, %a3 = i128 0xe780f7f156f934a43e21338a9f5f28d0, %a4 = i32 0xdcec8448
; evidence: expected: a return
; evidence: actual: it jumps to 0xa5a5a5a5a5a5a5a5
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 0
; accepted: yes
; note: A tailcc, stdcall or fastcall callee pops fewer bytes than its caller expects, with 16-byte-aligned stack arguments

define tailcc void @f(i128 %a0, i128 %a1, i128 %a2, i128 %a3, i32 %a4) {
b0:
  ret void
}
