; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Casting.h:656: decltype(auto) llvm::dyn_cast(From*) [with To = llvm::IntegerType; From = llvm::Type]: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed.
; diagnostic: Casting.h:656: decltype(auto) llvm::dyn_cast(From*) [with To = llvm::IntegerType; From = llvm::Type]: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed.
; compiler: LLVM 22.1.0
; signature: hexagon/crash/assertion/decltype | detail::isPresent(Val) && "dyn_cast on a non-existent value" | IntegerType | EVT::getExtendedSizeInBits | SelectionDAG::getNode | VectorLegalizer::Promote
; size: 1
; accepted: yes
; note: A select between vectors of i1 is promoted to an invalid type

define <8 x i1> @f(i1 %a0) {
b0:
  %v0 = select i1 %a0, <8 x i1> <i1 true, i1 false, i1 true, i1 false, i1 true, i1 true, i1 false, i1 true>, <8 x i1> zeroinitializer
  ret <8 x i1> %v0
}
