; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -mattr=+simd128,+relaxed-simd,+tail-call -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: ilist_iterator.h:168: llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::reference llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::operator*() const [with OptionsT = llvm::ilist_detail::node_options<llvm::MachineInstr, true, true, void, false, void>; bool IsRev...
; diagnostic: ilist_iterator.h:168: llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::reference llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::operator*() const [with OptionsT = llvm::ilist_detail::node_options<llvm::MachineInstr, true, true, void, false, void>; bool IsReverse = false; bool IsConst = false...
; compiler: LLVM 22.1.0
; signature: wasm/crash/assertion/operator | !NodePtr->isKnownSentinel() | findSplitPointForStackProtector | SelectionDAGISel::FinishBasicBlock | SelectionDAGISel::SelectAllBasicBlocks [musttail]
; size: 1
; accepted: yes
; note: A stack protector finds no place to split a block that is only a musttail call

declare void @h0()

define void @f() sspreq {
b0:
  musttail call void @h0()
  ret void
}
