; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-nesting
; kind: wrong code, shown by a run
; summary: The stack pointer is set in bb.0 after ADJCALLSTACKDOWN has made room for the arguments of JAL, and before that call.
; compiler: LLVM 22.1.0
; signature: mips/call-nesting/stack-pointer-moved
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = <2 x double> (0xc03e3e70c2094cac, 0xc0182e2ef728b4fa)
; evidence: expected: 3e 3e 70 c2 09 4c ac
; evidence: actual: 18 2e 2e f7 28 b4 fa
; evidence: run by: the embedded emulator
; evidence: with qemu-mips: the same
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 6
; accepted: yes
; note: stackrestore is scheduled inside a library call's sequence, after its stack argument is stored

declare <2 x double> @llvm.fma.v2f64(<2 x double>, <2 x double>, <2 x double>)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
define void @f(ptr %a0, <2 x double> %a1) {
b0:
  %v0 = call <2 x double> @llvm.fma.v2f64(<2 x double> zeroinitializer, <2 x double> zeroinitializer, <2 x double> %a1)
  %v1 = call ptr @llvm.stacksave.p0()
  %v2 = and i32 0, 0
  %v3 = alloca [8 x i8], i32 %v2, align 1
  call void @llvm.stackrestore.p0(ptr %v1)
  store <2 x double> %v0, ptr %a0, align 16
  ret void
}
