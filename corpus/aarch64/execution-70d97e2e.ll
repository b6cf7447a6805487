; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O0 -fast-isel=false -global-isel=false -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets argument 1 of call 2 (@h1) wrong: expected <12 x double> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0), but got <12 x double> (0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a...
; compiler: LLVM 22.1.0
; signature: aarch64/execution/argument/O0 tailcc
; evidence: input: distinct pointers
; evidence: expected: <12 x double> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0)
; evidence: actual: <12 x double> (0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0x10028c, 0x10028c, 0x10028c, 0x10028c)
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: wrong in another way (argument 1 of call 2 (@h1): <12 x double> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x1005cc, 0x1005cc, 0x1005cc, 0x1005cc))
; evidence: with GlobalISel: wrong in another way (argument 1 of call 2 (@h1): <12 x double> (0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5, 0xa5a5a5a5a5a5a5a5))
; size: 2
; accepted: yes
; note: At O0, spills are reloaded before the stack that a tailcc callee popped is restored

declare tailcc void @h0(<12 x double>)
declare void @h1(<12 x double>)

define void @f() {
b0:
  call tailcc void @h0(<12 x double> zeroinitializer)
  call void @h1(<12 x double> zeroinitializer)
  ret void
}
