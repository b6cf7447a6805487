; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Instruction Selection: Bad machine code: MBB has unexpected successors which are not branch targets, fallthrough, EHPads, or inlineasm_br targets. analyzeBranch overlooks B, which ends bb.0 and names bb.1.
; diagnostic: Bad machine code: MBB has unexpected successors which are not branch targets, fallthrough, EHPads, or inlineasm_br targets.
; compiler: LLVM 22.1.0
; signature: powerpc/verifier/verifier/MBB has unexpected successors which are not branch targets, fallthrough, EHPads, or inlineasm_br targets. | After Instruction Selection
; size: 4
; accepted: yes
; note: A branch on an AltiVec predicate compared with 3 is folded, but keeps its successor

declare i32 @llvm.ppc.altivec.vcmpequw.p(i32, <4 x i32>, <4 x i32>)

define void @f() {
b0:
  %v0 = call i32 @llvm.ppc.altivec.vcmpequw.p(i32 3, <4 x i32> <i32 16, i32 16, i32 16, i32 16>, <4 x i32> zeroinitializer)
  %v1 = icmp eq i32 %v0, 3
  br i1 %v1, label %b1, label %b2
b1:
  ret void
b2:
  ret void
}
