; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: StackMaps.cpp:202: unsigned int getDwarfRegNum(llvm::MCRegister, const llvm::TargetRegisterInfo*): Assertion `RegNum >= 0 && isUInt<16>(RegNum) && "Invalid Dwarf register number."' failed.
; diagnostic: StackMaps.cpp:202: unsigned int getDwarfRegNum(llvm::MCRegister, const llvm::TargetRegisterInfo*): Assertion `RegNum >= 0 && isUInt<16>(RegNum) && "Invalid Dwarf register number."' failed.
; compiler: LLVM 22.1.0
; signature: s390x/crash/assertion/getDwarfRegNum | RegNum >= 0 && isUInt<16>(RegNum) && "Invalid Dwarf register number."
; size: 2
; accepted: yes
; note: A patch point's live-out set has a register with no DWARF number

declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
declare void @h0()

define void @f() {
b0:
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 30, i32 64, ptr null, i32 9, i32 0, i32 100, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 5)
  call void @h0()
  ret void
}
