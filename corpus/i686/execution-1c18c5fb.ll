; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the volatile and atomic accesses wrong: expected load %a0, load %a0+68, but got load %a0+68, load %a0.
; compiler: LLVM 22.1.0
; signature: x86/execution/access-order/vector volatile
; proof: It goes wrong when the machine pass 'x86-cf-opt' runs: it is right with -opt-bisect-limit=23, and wrong with 24.
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42
; evidence: memory: %a0+68 holds 9d 49 a5 9c
; evidence: expected: load %a0, load %a0+68
; evidence: actual: load %a0+68, load %a0
; evidence: run by: the embedded emulator
; evidence: with GlobalISel: as expected
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 4
; accepted: yes
; note: A volatile load is folded into a push, past another volatile load

declare void @h0(i32)
declare void @callee0(<7 x i1>)

define void @f(ptr %a0) {
b0:
  %v0 = load volatile i32, ptr %a0, align 4
  %m1 = getelementptr i8, ptr %a0, i32 68
  %v1 = load volatile i32, ptr %m1, align 4
  call void @h0(i32 %v0)
  call void @callee0(<7 x i1> zeroinitializer)
  ret void
}
