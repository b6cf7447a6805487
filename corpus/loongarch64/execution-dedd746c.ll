; RUN: llc -mtriple=loongarch64-unknown-linux-gnu -O2 -mattr=+d,-lsx -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <1 x i32> 0x1, but got <1 x i32> 0xffffffff.
; compiler: LLVM 22.1.0
; signature: loongarch/execution [llvm.fshr on vector]
; evidence: input: distinct pointers: %a0 = <1 x i32> 0xd82c07cd
; evidence: expected: <1 x i32> 0x1
; evidence: actual: <1 x i32> 0xffffffff
; evidence: run by: qemu-loongarch64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A right shift of a <1 x i32> argument does not extend it first

declare <1 x i32> @llvm.fshr.v1i32(<1 x i32>, <1 x i32>, <1 x i32>)

define <1 x i32> @f(<1 x i32> %a0) {
b0:
  %v0 = call <1 x i32> @llvm.fshr.v1i32(<1 x i32> zeroinitializer, <1 x i32> %a0, <1 x i32> <i32 31>)
  ret <1 x i32> %v0
}
