; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory of argument 1 of call 2 (@h4), from byte 0 wrong: expected d0 1c, but got 01 a5.
; compiler: LLVM 22.1.0
; signature: powerpc/execution/argument/alloca and byval
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = i32 0xd82c07cd
; evidence: memory: %a0 holds c3
; evidence: memory: %a0 holds c3 9f
; evidence: expected: d0 1c
; evidence: actual: 01 a5
; evidence: run by: the embedded emulator
; evidence: with qemu-ppc: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 5
; accepted: yes
; note: The address of a byval copy is reused after a dynamic alloca has moved the stack

declare void @h3(ptr byval([1 x i8]) align 16)
declare void @h4(ptr byval([1 x i16]) align 16)

define void @f(ptr %a0, i32 %a1) {
b0:
  call void @h3(ptr byval([1 x i8]) align 16 %a0)
  %v0 = and i32 %a1, 1
  %v1 = alloca [8 x i8], i32 %v0, align 64
  store i32 0, ptr %v1, align 4
  call void @h4(ptr byval([1 x i16]) align 16 %a0)
  ret void
}
