; RUN: llc -mtriple=armv7-unknown-linux-gnueabihf -O0 -fast-isel -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The back end declined valid IR: Unsupported calling convention. It was in ARMFastISel::CCAssignFnForCall, called from ARMFastISel::SelectRet, called from FastISel::selectInstruction.
; diagnostic: Unsupported calling convention
; compiler: LLVM 22.1.0
; signature: arm/crash/declined/Unsupported calling convention [tailcc] under FastISel
; size: 0
; accepted: yes
; note: FastISel stops at a tailcc function, where it should leave it to SelectionDAG

define tailcc i32 @f() {
b0:
  ret i32 0
}
