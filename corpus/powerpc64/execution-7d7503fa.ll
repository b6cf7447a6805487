; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O0 -mcpu=pwr9 -target-abi=elfv2 -fast-isel=false -global-isel=false -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory of argument 1 of call 2 (@h2), from byte 64 wrong: expected b0 9e c0 f6 f6 d7 d9 0e 57 30 5e 1d f2 a0 9b fe, but got 08 8a e4 6e f3 2a b9 27 23 b5 c2 40 30 87 7d ce.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [alloca, byval, llvm.stackrestore, llvm.stacksave, O0]
; evidence: input: distinct pointers, telling values: %a0 = ptr 0x800100, %a1 = i32 0x1
; evidence: memory: %a0 holds d0 c5 60 d1 cf 5e 90 dd 0c 7e 34 f1 89 0f 32 8c f6 8f 28 d7 a6 e7 dc 4c 02 9a d8 01 3f b9 ab e8 ...
; evidence: expected: b0 9e c0 f6 f6 d7 d9 0e 57 30 5e 1d f2 a0 9b fe
; evidence: actual: 08 8a e4 6e f3 2a b9 27 23 b5 c2 40 30 87 7d ce
; evidence: run by: qemu-ppc64
; size: 5
; accepted: yes
; note: The address of a byval copy is taken before a stackrestore has moved the stack

declare ptr @llvm.stacksave.p0()
declare void @h0(i32)
declare void @llvm.stackrestore.p0(ptr)
declare void @h2(ptr byval({ [14 x double], double }))

define void @f(ptr %a0, i32 %a1) {
b0:
  %v0 = call ptr @llvm.stacksave.p0()
  %v1 = alloca [8 x i8], i32 %a1, align 1
  call void @h0(i32 0)
  call void @llvm.stackrestore.p0(ptr %v0)
  call void @h2(ptr byval({ [14 x double], double }) %a0)
  ret void
}
