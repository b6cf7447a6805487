; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it reads from 0x0.
; compiler: LLVM 22.1.0
; signature: x86/execution [musttail, x86_vectorcallcc]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = i32 0xd82c07cd, %a1 = i32 0x629f6fbe, %a2 = ptr 0x800100, %a3 = <2 x i64> (0xe3e70682c2094cac, 0xa5d2f346baa9455), %a4 = i32 0x42485e3a, %a5 = ptr 0x800200, %a6 = <2 x i64> (0x82e2e662f728b4fa, 0x67a9c3787c65c1e5)
; evidence: expected: a return
; evidence: actual: it reads from 0x0
; evidence: run by: the embedded emulator
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A vectorcall musttail call puts a vector where the pointer to it should go

declare x86_vectorcallcc void @h2(i32, i32, ptr, <2 x i64>, i32, ptr, <2 x i64>)

define x86_vectorcallcc void @f(i32 %a0, i32 %a1, ptr %a2, <2 x i64> %a3, i32 %a4, ptr %a5, <2 x i64> %a6) {
b0:
  musttail call x86_vectorcallcc void @h2(i32 0, i32 0, ptr %a2, <2 x i64> zeroinitializer, i32 0, ptr %a5, <2 x i64> zeroinitializer)
  ret void
}
