; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Casting.h:572: decltype(auto) llvm::cast(From*) [with To = llvm::IntegerType; From = llvm::Type]: Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
; diagnostic: Casting.h:572: decltype(auto) llvm::cast(From*) [with To = llvm::IntegerType; From = llvm::Type]: Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
; compiler: LLVM 22.1.0
; signature: powerpc/crash/assertion/decltype | isa<To>(Val) && "cast<Ty>() argument of incompatible type!" | IntegerType | ConstantInt::get | createMaskInstrs | AtomicExpandImpl::tryExpandAtomicRMW [atomicrmw, fmax on fp128]
; size: 1
; accepted: yes
; note: atomicrmw fmax of fp128 is expanded as a masked operation on an integer

define void @f(ptr %a0) {
b0:
  %v0 = atomicrmw fmax ptr %a0, fp128 zeroinitializer monotonic, align 16
  ret void
}
