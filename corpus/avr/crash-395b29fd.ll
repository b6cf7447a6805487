; RUN: llc -mtriple=avr-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Instructions.cpp:3040: static llvm::CastInst* llvm::CastInst::Create(llvm::Instruction::CastOps, llvm::Value*, llvm::Type*, const llvm::Twine&, llvm::InsertPosition): Assertion `castIsValid(op, S, Ty) && "Invalid cast!"' failed.
; diagnostic: Instructions.cpp:3040: static llvm::CastInst* llvm::CastInst::Create(llvm::Instruction::CastOps, llvm::Value*, llvm::Type*, const llvm::Twine&, llvm::InsertPosition): Assertion `castIsValid(op, S, Ty) && "Invalid cast!"' failed.
; compiler: LLVM 22.1.0
; signature: avr/crash/assertion/Create | castIsValid(op, S, Ty) && "Invalid cast!"
; size: 1
; accepted: yes
; note: A variable shift of i7 builds an invalid cast

define void @f(i7 %a0) {
b0:
  %v0 = ashr i7 0, %a0
  ret void
}
