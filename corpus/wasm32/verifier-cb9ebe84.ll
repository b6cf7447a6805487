; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after WebAssembly Register Stackify: Bad machine code: Multiple connected components in live interval.
; diagnostic: Bad machine code: Multiple connected components in live interval
; compiler: LLVM 22.1.0
; signature: wasm/verifier/verifier/Multiple connected components in live interval | After WebAssembly Register Stackify
; size: 5
; accepted: yes
; note: stackrestore between two dynamic allocas leaves a live interval in two pieces

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define void @f(i32 %a0) {
b0:
  %v0 = call ptr @llvm.stacksave.p0()
  %v1 = alloca [8 x i8], i32 %a0, align 16
  store i32 %a0, ptr %v1, align 4
  call void @llvm.stackrestore.p0(ptr %v0)
  %v2 = alloca [8 x i8], i32 %a0, align 64
  ret void
}
