; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: Unexpected AtomicRMW BinOp. It was in PPCTargetLowering::emitMaskedAtomicRMWIntrinsic, called from AtomicExpandImpl::tryExpandAtomicRMW, called from AtomicExpandImpl::processAtomicInstr.
; diagnostic: Unexpected AtomicRMW BinOp
; compiler: LLVM 22.1.0
; signature: powerpc/crash/unreachable/PPCISelLowering.cpp | Unexpected AtomicRMW BinOp
; size: 1
; accepted: yes
; note: atomicrmw udec_wrap of i128 reaches unreachable code https://github.com/llvm/llvm-project/issues/68390

define void @f(ptr %a0) {
b0:
  %v0 = atomicrmw udec_wrap ptr %a0, i128 0 monotonic, align 16
  ret void
}
