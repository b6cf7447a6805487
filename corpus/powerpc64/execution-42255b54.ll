; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O2 -mcpu=pwr9 -target-abi=elfv2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x float> (0x77807f81, 0x63000100, 0x7b807f81, 0x7f7f8001), but got <4 x float> (0x77807f81, 0x63000100, 0x7b807f80, 0x7f7f8001).
; compiler: LLVM 22.1.0
; signature: powerpc/execution [uitofp on vector, wide integer]
; evidence: input: distinct pointers, small values: %a0 = ptr 0x800100
; evidence: memory: %a0+96 holds 00 01 00 ff 01 01 00 00 00 00 80 00 00 01 01 01 00 00 00 00 00 00 00 80 01 00 00 ff 00 00 ff 00 ...
; evidence: expected: <4 x float> (0x77807f81, 0x63000100, 0x7b807f81, 0x7f7f8001)
; evidence: actual: <4 x float> (0x77807f81, 0x63000100, 0x7b807f80, 0x7f7f8001)
; evidence: run by: qemu-ppc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: uitofp of a vector of i128 to float goes through double, and so rounds twice

define <4 x float> @f(ptr %a0) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 96
  %v0 = load <4 x i128>, ptr %m1, align 32
  %v1 = uitofp <4 x i128> %v0 to <4 x float>
  ret <4 x float> %v1
}
