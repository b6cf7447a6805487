; RUN: llc -mtriple=mips64el-unknown-linux-gnuabi64 -O2 -mcpu=mips64r5 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it dies of a segmentation fault.
; compiler: LLVM 22.1.0
; signature: mips/execution [thread_local]
; evidence: input: distinct pointers
; evidence: memory: @g0 holds f7 7e 83 8f
; evidence: expected: a return
; evidence: actual: it dies of a segmentation fault
; evidence: run by: qemu-mips64el
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: Static N64 code finds the GOT for a thread-local variable from $25, which a static caller does not set

@g0 = external thread_local(initialexec) global [1024 x i8], align 64

declare ptr @llvm.threadlocal.address.p0(ptr)

define i32 @f() {
b0:
  %v0 = call ptr @llvm.threadlocal.address.p0(ptr @g0)
  %v1 = load i32, ptr %v0, align 4
  ret i32 %v1
}
