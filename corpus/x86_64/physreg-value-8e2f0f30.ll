; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O0 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: physreg-value
; kind: wrong code, shown by a run
; summary: SHL32rCL in bb.1 reads $cl for the value that COPY put there, but COPY overwrites $cl in between.
; compiler: LLVM 22.1.0
; signature: x86/physreg-value/overwritten/register for SHLrCL [call, ret] under GlobalISel
; evidence: input: distinct pointers: %a0 = i16 0xd82c
; evidence: expected: i16 0x0
; evidence: actual: i16 0x10
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; size: 1
; accepted: yes
; note: Under GlobalISel, the shift that extends a stack argument overwrites an argument in CL

declare void @h0(i16, i16, i16, i16, i16 signext, i16 signext)

define void @f(i16 %a0) {
b0:
  call void @h0(i16 0, i16 0, i16 0, i16 0, i16 signext %a0, i16 signext %a0)
  ret void
}
