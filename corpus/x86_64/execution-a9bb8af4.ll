; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -mcpu=znver2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it dies of a segmentation fault.
; compiler: LLVM 22.1.0
; signature: x86/execution [alloca]
; evidence: input: distinct pointers, telling values: %a0 = i32 0x1
; evidence: expected: a return
; evidence: actual: it dies of a segmentation fault
; evidence: run by: qemu-x86_64
; evidence: with GlobalISel: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: After a dynamic alloca, a stack argument is stored with an alignment that the stack pointer no longer has

declare void @h0(<32 x i16>, ...)

define void @f(i32 %a0) {
b0:
  %v0 = alloca [8 x i8], i32 %a0, align 16
  call void (<32 x i16>, ...) @h0(<32 x i16> zeroinitializer)
  ret void
}
