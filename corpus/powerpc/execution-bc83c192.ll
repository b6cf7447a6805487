; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i64 0x7c65c1e582e2e662, but got i64 0xa5a5a5a57c65c1e5.
; compiler: LLVM 22.1.0
; signature: powerpc/execution/result/va_arg va_start variadic
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = <4 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0xa5d2f346baa9455, 0xf728b4fa42485e3a), %a1 = ptr 0x800100, ... = i64 0x7c65c1e582e2e662
; evidence: memory: %a1 holds c3 9f af 42 02 8e f1 0f ba 4d 16 ce
; evidence: expected: i64 0x7c65c1e582e2e662
; evidence: actual: i64 0xa5a5a5a57c65c1e5
; evidence: run by: the embedded emulator
; evidence: with qemu-ppc: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: va_arg of an i64 on the stack is not aligned, and advances by only 4 bytes

declare void @llvm.va_start.p0(ptr)
define i64 @f(<4 x i64> %a0, ptr %a1, ...) {
b0:
  call void @llvm.va_start.p0(ptr %a1)
  %v0 = va_arg ptr %a1, i64
  ret i64 %v0
}
