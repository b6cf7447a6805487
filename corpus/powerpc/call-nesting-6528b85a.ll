; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -pre-RA-sched=list-hybrid -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: wrong code, shown by a run
; summary: t35 (STB) belongs to no call sequence, but is scheduled into that of t58 (ADJCALLSTACKDOWN). It stores at $r1+8, over the same bytes as the argument store t59 (STW).
; compiler: LLVM 22.1.0
; signature: powerpc/call-nesting/argument-overwritten
; evidence: input: distinct pointers: %a0 = fp128 0xc0030a5d6baa9455e3e70682c2094cac, %a1 = ptr 0x800100
; evidence: memory: %a1 holds c3
; evidence: expected: fp128 0xc0030a5d6baa9455e3e70682c2094cac
; evidence: actual: fp128 0xc3030a5d6baa9455e3e70682c2094cac
; evidence: run by: the embedded emulator
; evidence: with qemu-ppc: the same
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: With -pre-RA-sched=list-hybrid, a byval copy overwrites the stack arguments of a library call

declare fp128 @llvm.fma.f128(fp128, fp128, fp128)
declare void @h0(fp128, ptr byval([1 x i8]))
define void @f(fp128 %a0, ptr %a1) {
b0:
  %v0 = call fp128 @llvm.fma.f128(fp128 zeroinitializer, fp128 zeroinitializer, fp128 %a0)
  call void @h0(fp128 %v0, ptr byval([1 x i8]) %a1)
  ret void
}
