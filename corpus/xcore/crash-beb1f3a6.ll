; RUN: llc -mtriple=xcore-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Broken function found, compilation aborted! llvm.threadlocal.address first argument must be a GlobalValue. The IR verifier rejected the IR.
; diagnostic: Broken function found, compilation aborted! llvm.threadlocal.address first argument must be a GlobalValue
; compiler: LLVM 22.1.0
; signature: xcore/crash/fatal/Broken function found, compilation aborted! llvm.threadlocal.address first argument must be a GlobalValue [thread_local]
; size: 1
; accepted: yes
; note: The lowering of a thread-local variable leaves threadlocal.address with an operand that is no global

@g2 = weak thread_local(localexec) global [1024 x i8] zeroinitializer, align 64

declare ptr @llvm.threadlocal.address.p0(ptr)

define void @f() {
b0:
  %v0 = call ptr @llvm.threadlocal.address.p0(ptr @g2)
  ret void
}
