; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets argument 1 of call 1 (@h0) wrong: expected i32 0xd82c07cd, but got i32 0xa5a5a5a5.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [llvm.va_start, va_arg]
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = ptr 0x800200, ... = i32 0xd82c07cd
; evidence: memory: %a1 holds 77 12 6e 96 0e e8 a3 49
; evidence: expected: i32 0xd82c07cd
; evidence: actual: i32 0xa5a5a5a5
; evidence: run by: qemu-ppc64le
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 3
; accepted: yes
; note: va_arg reads a register's save slot before the register is saved

declare void @llvm.va_start.p0(ptr)
declare void @h0(i32)

define void @f(ptr %a0, ptr %a1, ...) {
b0:
  call void @llvm.va_start.p0(ptr %a1)
  %v0 = va_arg ptr %a1, i32
  call void @h0(i32 %v0)
  ret void
}
