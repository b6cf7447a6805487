; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -global-isel-abort=2 -global-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: ilist_iterator.h:168: llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::reference llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::operator*() const [with OptionsT = llvm::ilist_detail::node_options<llvm::MachineBasicBlock, true, false, void, false, void>; bool...
; diagnostic: ilist_iterator.h:168: llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::reference llvm::ilist_iterator<OptionsT, IsReverse, IsConst>::operator*() const [with OptionsT = llvm::ilist_detail::node_options<llvm::MachineBasicBlock, true, false, void, false, void>; bool IsReverse = false; bool IsConst =...
; compiler: LLVM 22.1.0
; signature: aarch64/crash/assertion/operator | !NodePtr->isKnownSentinel() | DomTreeBuilder::SemiNCAInfo::CalculateFromScratch | MachineDominatorTreeWrapperPass::runOnMachineFunction | MachineFunctionPass::runOnFunction [ret] under GlobalISel
; size: 0
; accepted: yes
; note: On big-endian, a fallback from GlobalISel leaves a later pass a function with no blocks

define void @f() {
b0:
  ret void
}
