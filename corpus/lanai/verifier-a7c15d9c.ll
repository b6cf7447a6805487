; RUN: llc -mtriple=lanai-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: MBB exits via conditional branch/fall-through but ends with a barrier instruction! analyzeBranch says that BRCC may fall through, but it is flagged isBarrier.
; diagnostic: Bad machine code: MBB exits via conditional branch/fall-through but ends with a barrier instruction!
; compiler: LLVM 22.1.0
; signature: lanai/verifier/verifier/MBB exits via conditional branch/fall-through but ends with a barrier instruction! | After Instruction Selection
; size: 3
; accepted: yes
; note: A conditional branch is marked as a barrier

define void @f(i32 %a0) {
b0:
  switch i32 %a0, label %b1 [
    i32 21, label %b3
    i32 24, label %b2
    i32 27, label %b3
    i32 30, label %b2
    i32 33, label %b3
  ]
b1:
  ret void
b2:
  ret void
b3:
  ret void
}
