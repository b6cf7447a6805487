; RUN: llc -mtriple=i686-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it is still running after 2 seconds.
; compiler: LLVM 22.1.0
; signature: x86/execution [atomicrmw, thread_local, fmin]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers, small values: %a0 = ptr 0x800100
; evidence: memory: @g0+32 holds 80 00 80 ff
; evidence: expected: a return
; evidence: actual: it is still running after 2 seconds
; evidence: run by: qemu-i386
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: The loop of an atomicrmw fmin quiets a signalling NaN on the x87 stack, and so never ends

@g0 = internal thread_local(localdynamic) global [1024 x i8] zeroinitializer, align 64

define void @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr @g0, i32 32
  %v0 = atomicrmw fmin ptr %m1, float zeroinitializer monotonic, align 4
  ret void
}
