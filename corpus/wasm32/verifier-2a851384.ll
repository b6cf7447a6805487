; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Control Flow Optimizer: Bad machine code: MBB exits via unconditional fall-through but ends with a barrier instruction! What analyzeBranch says of a block does not agree with its successors, or with the flags of its last instruction.
; diagnostic: Bad machine code: MBB exits via unconditional fall-through but ends with a barrier instruction!
; compiler: LLVM 22.1.0
; signature: wasm/verifier/verifier/MBB exits via unconditional fall-through but ends with a barrier instruction! | After Control Flow Optimizer
; size: 3
; accepted: yes
; note: A block that ends in debugtrap falls through a barrier

declare void @llvm.debugtrap()

define <4 x i1> @f(i1 %a0) {
b0:
  br i1 %a0, label %b1, label %b2
b1:
  call void @llvm.debugtrap()
  unreachable
b2:
  unreachable
}
