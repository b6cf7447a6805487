; RUN: llc -mtriple=msp430-unknown-unknown -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler failed an assertion: MSP430ISelLowering.cpp:307: void AnalyzeArguments(llvm::CCState&, llvm::SmallVectorImpl<llvm::CCValAssign>&, const llvm::SmallVectorImpl<T>&) [with ArgT = llvm::ISD::OutputArg]: Assertion `ArgsParts.size() == 2 && "Builtin calling convention requires two arguments"'...
; diagnostic: MSP430ISelLowering.cpp:307: void AnalyzeArguments(llvm::CCState&, llvm::SmallVectorImpl<llvm::CCValAssign>&, const llvm::SmallVectorImpl<T>&) [with ArgT = llvm::ISD::OutputArg]: Assertion `ArgsParts.size() == 2 && "Builtin calling convention requires two arguments"' failed.
; compiler: LLVM 22.1.0
; signature: msp430/crash/assertion/AnalyzeArguments | ArgsParts.size() == 2 && "Builtin calling convention requires two arguments"
; size: 1
; accepted: yes
; note: A fixed-point multiply calls a helper with more arguments than its convention takes

declare i32 @llvm.smul.fix.sat.i32(i32, i32, i32)

define i32 @f(i32 %a0) {
b0:
  %v0 = call i32 @llvm.smul.fix.sat.i32(i32 %a0, i32 %a0, i32 12)
  ret i32 %v0
}
