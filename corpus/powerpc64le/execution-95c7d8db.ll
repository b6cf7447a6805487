; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0 on return wrong: expected 69, but got 6a.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [llvm.vector.reduce.add on vector, wide integer]
; evidence: input: distinct pointers: %a0 = ptr 0x800100
; evidence: memory: %a0 holds c3 9f af 42 02 8e f1 0f ba 4d 16 ce e6 83 20 eb a6 8e 77 8c 49 9d 7e ea a8 3c 98 03 3c aa e0 17
; evidence: expected: 69
; evidence: actual: 6a
; evidence: run by: qemu-ppc64le
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 3
; accepted: yes
; note: Swap removal leaves the doublewords of VADDUQM's operands exchanged, so the carry goes the wrong way

declare i128 @llvm.vector.reduce.add.v2i128(<2 x i128>)

define void @f(ptr %a0) {
b0:
  %v0 = load <2 x i128>, ptr %a0, align 32
  %v1 = call i128 @llvm.vector.reduce.add.v2i128(<2 x i128> %v0)
  store i128 %v1, ptr %a0, align 16
  ret void
}
