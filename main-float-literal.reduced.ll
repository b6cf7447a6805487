; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; summary: The compiler died: the compiler died: Segmentation fault.
; diagnostic: the compiler died: Segmentation fault
; compiler: LLVM 22.1.8
; assertions: no
; signature: x86/crash/signal/the compiler died: Segmentation fault [fmul]
; size: 1
; accepted: no

define void @f() {
b0:
  %v0 = fmul float zeroinitializer, f0x40490FDB
  ret void
}
