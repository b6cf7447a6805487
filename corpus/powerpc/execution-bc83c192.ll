; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code gets the result wrong: expected i64 0x1b600fb3a09babc6, but got i64 0xa5a5a5a51b600fb3.
; compiler: LLVM 22.1.0
; signature: powerpc/execution/result/va_arg va_start variadic
; evidence: input: distinct pointers: %a0 = <4 x i64> (0x789f64c84d265667, 0x9c7692d0cf264d86, 0x1b600fb3a09babc6, 0xe780f7f156f934a4), %a1 = ptr 0x800100, ... = i64 0x1b600fb3a09babc6
; evidence: memory: %a1 holds c3 9f af 42 02 8e f1 0f ba 4d 16 ce
; evidence: expected: i64 0x1b600fb3a09babc6
; evidence: actual: i64 0xa5a5a5a51b600fb3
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
