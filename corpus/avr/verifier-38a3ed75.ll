; RUN: llc -mtriple=avr-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects STDWPtrQRr after Prologue/Epilogue Insertion & Frame Finalization: Bad machine code: Using an undefined physical register. An instruction reads a physical register that has no live definition in its block and is not live-in.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: avr/verifier/verifier/Using an undefined physical register | After Prologue/Epilogue Insertion & Frame Finalization
; size: 2
; accepted: yes
; note: A call with stack arguments after a count of trailing zeros reads an undefined register

declare i16 @llvm.cttz.i16(i16, i1)
declare void @h6(i16, i16, i16, i16, i16, ptr, i16, i16, i16, i16, i16)

define void @f(ptr %a0, i16 %a1) {
b0:
  %v0 = call addrspace(1) i16 @llvm.cttz.i16(i16 %a1, i1 true)
  call addrspace(1) void @h6(i16 0, i16 0, i16 0, i16 0, i16 0, ptr %a0, i16 0, i16 0, i16 %v0, i16 0, i16 %v0)
  ret void
}
