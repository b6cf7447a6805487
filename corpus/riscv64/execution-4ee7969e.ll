; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code gets the result wrong: expected i32 0x1b600fb3, but got i32 0xa5a5a5a5.
; compiler: LLVM 22.1.0
; signature: riscv/execution/result/va_arg va_start variadic
; evidence: input: distinct pointers: %a0 = i32 0x789f64c8, %a1 = ptr 0x800100, ... = i32 0x1b600fb3
; evidence: memory: %a1 holds c3 9f af 42 02 8e f1 0f
; evidence: expected: i32 0x1b600fb3
; evidence: actual: i32 0xa5a5a5a5
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 2
; accepted: yes
; note: va_arg reads a register's save slot before the register is saved

declare void @llvm.va_start.p0(ptr)

define i32 @f(i32 %a0, ptr %a1, ...) {
b0:
  call void @llvm.va_start.p0(ptr %a1)
  %v0 = va_arg ptr %a1, i32
  ret i32 %v0
}
