; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O3 -mcpu=neoverse-v1 -fast-isel -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: AArch64FastISel.cpp:5038: bool {anonymous}::AArch64FastISel::selectAtomicCmpXchg(const llvm::AtomicCmpXchgInst*): Assertion `TM.getOptLevel() == CodeGenOptLevel::None && "cmpxchg survived AtomicExpand at optlevel > -O0"' failed.
; diagnostic: AArch64FastISel.cpp:5038: bool {anonymous}::AArch64FastISel::selectAtomicCmpXchg(const llvm::AtomicCmpXchgInst*): Assertion `TM.getOptLevel() == CodeGenOptLevel::None && "cmpxchg survived AtomicExpand at optlevel > -O0"' failed.
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/selectAtomicCmpXchg | TM.getOptLevel() == CodeGenOptLevel::None && "cmpxchg survived AtomicExpand at optlevel > -O0" [atomicrmw, fsub] under FastISel
; size: 1
; accepted: yes
; note: Above O0, FastISel is given a cmpxchg that it expects only at O0

define void @f(ptr %a0) {
b0:
  %v0 = atomicrmw fsub ptr %a0, float zeroinitializer monotonic, align 4
  ret void
}
