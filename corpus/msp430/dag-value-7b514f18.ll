; RUN: llc -mtriple=msp430-unknown-unknown -O3 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Legalized DAG gets the branch taken wrong: to %b2 in place of to %b1.
; compiler: LLVM 22.1.0
; signature: msp430/dag-value/wrong-value/Legalized [icmp]
; proof: input: %0 = 0x1384
; proof: expected: to %b1 (Optimized lowered)
; proof: actual: to %b2 (Legalized)
; proof: Optimized lowered: t11: ch = br_cc [ORD=3] t0, setgt:ch, t3, Constant:i8<127>, BasicBlock:ch<b2 0x55f3ca679bb0>
; proof: Legalized: t15: glue = MSP430ISD::CMP [ORD=3] t3, Constant:i8<-128>
; proof: Legalized: t16: ch = MSP430ISD::BR_CC [ORD=3] t0, BasicBlock:ch<b2 0x55f3ca679bb0>, Constant:i8<4>, t15
; size: 3
; accepted: yes
; note: A compare adds one to the greatest constant of its type, and so is always true

define void @f(i8 %a0) {
b0:
  %v0 = icmp sgt i8 %a0, 127
  br i1 %v0, label %b2, label %b1
b1:
  ret void
b2:
  ret void
}
