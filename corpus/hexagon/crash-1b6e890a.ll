; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: HexagonISelLoweringHVX.cpp:2140: llvm::SDValue llvm::HexagonTargetLowering::LowerHvxBitcast(llvm::SDValue, llvm::SelectionDAG&) const: Assertion `BitWidth == HwLen' failed.
; diagnostic: HexagonISelLoweringHVX.cpp:2140: llvm::SDValue llvm::HexagonTargetLowering::LowerHvxBitcast(llvm::SDValue, llvm::SelectionDAG&) const: Assertion `BitWidth == HwLen' failed.
; compiler: LLVM 22.1.0
; signature: hexagon/crash/assertion/LowerHvxBitcast | BitWidth == HwLen [bitcast on vector]
; size: 2
; accepted: yes
; note: With HVX, a bitcast of i16 to <16 x i1> is taken for one of a whole predicate

define void @f(i16 %a0, ptr %a1) "target-features"="+hvxv60,+hvx-length64b" {
b0:
  %v0 = bitcast i16 %a0 to <16 x i1>
  store <16 x i1> %v0, ptr %a1, align 1
  ret void
}
