; RUN: llc -mtriple=avr-unknown-unknown -O0 -fast-isel=false -global-isel=false -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: ran out of registers during register allocation in function 'f'. At one instruction more values need a register of a class than it has free, and spilling cannot help.
; diagnostic: ran out of registers during register allocation in function 'f'
; compiler: LLVM 22.1.0
; signature: avr/crash/fatal/ran out of registers during register allocation in function _
; size: 6
; accepted: yes
; note: At O0, a 64-bit byte swap beside another live value runs out of registers

declare i64 @llvm.bswap.i64(i64)
declare i8 @llvm.smin.i8(i8, i8)

define void @f(ptr %a0, i8 %a1) {
b0:
  %v0 = load i64, ptr %a0, align 8
  %v1 = call addrspace(1) i64 @llvm.bswap.i64(i64 %v0)
  %v2 = call addrspace(1) i8 @llvm.smin.i8(i8 %a1, i8 0)
  %v3 = zext i8 %v2 to i16
  store i64 %v1, ptr %a0, align 8
  store i16 %v3, ptr %a0, align 2
  ret void
}
