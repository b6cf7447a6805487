; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -mattr=+hvxv68,+hvx-length128b -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: Instructions.cpp:3040: static llvm::CastInst* llvm::CastInst::Create(llvm::Instruction::CastOps, llvm::Value*, llvm::Type*, const llvm::Twine&, llvm::InsertPosition): Assertion `castIsValid(op, S, Ty) && "Invalid cast!"' failed.
; diagnostic: Instructions.cpp:3040: static llvm::CastInst* llvm::CastInst::Create(llvm::Instruction::CastOps, llvm::Value*, llvm::Type*, const llvm::Twine&, llvm::InsertPosition): Assertion `castIsValid(op, S, Ty) && "Invalid cast!"' failed.
; compiler: LLVM 22.1.0
; signature: hexagon/crash/assertion/Create | castIsValid(op, S, Ty) && "Invalid cast!"
; size: 3
; accepted: yes
; note: Two loads of one <3 x i1> build an invalid cast

define <3 x i1> @f(ptr %a0) {
b0:
  %v0 = load <3 x i1>, ptr %a0, align 1
  %v1 = load <3 x i1>, ptr %a0, align 1
  %v2 = add <3 x i1> %v0, %v1
  ret <3 x i1> %v2
}
