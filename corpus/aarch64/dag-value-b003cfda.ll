; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O0 -fast-isel=false -global-isel=false -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized legalized DAG lets undefined bits reach the branch taken. The code is right only if selection happens to put the right bits there. The combiner does it when it rewrites AArch64ISD::BRCOND into AArch64ISD::SUBS.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/became-undefined/Optimized legalized [AArch64ISD::BRCOND into AArch64ISD::SUBS]
; proof: input: [the fixed stack objects] = 0x??????05
; proof: expected: to %b2 (Legalized)
; proof: actual: to %b1 (Optimized legalized)
; proof: rewrite: the combiner's visit 43, to t46: ch = AArch64ISD::BRCOND t20, BasicBlock:ch<b2 0x55eb1db32420>, Constant:i32<3>, t45:1
; proof: - t40: i32 = and t37, Constant:i32<255>
; proof: - t45: i32,i32 = AArch64ISD::SUBS t40, Constant:i32<3>
; proof: + t47: i32,i32 = AArch64ISD::SUBS t37, Constant:i32<3>
; proof: without: -debug-counter=dagcombine=0-42
; proof: Legalized: t40: i32 = and [ORD=2] t37, Constant:i32<255>
; proof: Legalized: t45: i32,i32 = AArch64ISD::SUBS [ORD=2] t40, Constant:i32<3>
; proof: Legalized: t46: ch = AArch64ISD::BRCOND [ORD=2] t20, BasicBlock:ch<b2 0x55eb1db323f0>, Constant:i32<3>, t45:1
; proof: Optimized legalized: t47: i32,i32 = AArch64ISD::SUBS [ORD=2] t37, Constant:i32<3>
; proof: Optimized legalized: t46: ch = AArch64ISD::BRCOND [ORD=2] t20, BasicBlock:ch<b2 0x55eb1db323f0>, Constant:i32<3>, t47:1
; proof: No wrong code showed in it, or in 11 variants of it.
; size: 2
; accepted: yes
; note: A mask before a compare is dropped, although the load below it may extend with any bits

define void @f(ptr %a0, ptr %a1, ptr %a2, i128 %a3, i128 %a4, i8 %a5) {
b0:
  switch i8 %a5, label %b1 [
    i8 4, label %b2
    i8 5, label %b2
    i8 6, label %b2
  ]
b1:
  ret void
b2:
  ret void
}
