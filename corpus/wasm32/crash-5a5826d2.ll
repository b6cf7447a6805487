; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: unexpected runtime library name: fmaximuml. It was in WebAssembly::getLibcallSignature, called from WebAssemblyAsmPrinter::getOrCreateWasmSymbol, called from WebAssemblyAsmPrinter::emitDecls.
; diagnostic: unexpected runtime library name: fmaximuml
; compiler: LLVM 22.1.0
; signature: wasm/crash/unreachable/WebAssemblyRuntimeLibcallSignatures.cpp | unexpected runtime library name: fmaximuml
; size: 1
; accepted: yes
; note: maximum of fp128 calls a routine that has no known signature https://github.com/llvm/llvm-project/issues/207100

declare fp128 @llvm.maximum.f128(fp128, fp128)

define fp128 @f(fp128 %a0) {
b0:
  %v0 = call fp128 @llvm.maximum.f128(fp128 %a0, fp128 0xL00000000000000004000000000000000)
  ret fp128 %v0
}
