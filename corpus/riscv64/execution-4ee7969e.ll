; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i32 0x629f6fbe, but got i32 0xa5a5a5a5.
; compiler: LLVM 22.1.0
; signature: riscv/execution/result/va_arg va_start variadic
; proof: It goes wrong when the machine pass 'machine-scheduler' runs: it is right with -opt-bisect-limit=29, and wrong with 30.
; evidence: input: distinct pointers: %a0 = i32 0xd82c07cd, %a1 = ptr 0x800100, ... = i32 0x629f6fbe
; evidence: memory: %a1 holds c3 9f af 42 02 8e f1 0f
; evidence: expected: i32 0x629f6fbe
; evidence: actual: i32 0xa5a5a5a5
; evidence: run by: the embedded emulator
; evidence: with qemu-riscv64 with 128-bit vectors: the same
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
