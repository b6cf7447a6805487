; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=neoverse-v2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a2 on return wrong: expected 40 91 e3 30, but got 44 8f 19 80.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [ret, store on vector]
; evidence: input: distinct pointers: %a0 = <12 x i64> (0x629f6fbed82c07cd, 0xe3e70682c2094cac, 0xa5d2f346baa9455, 0xf728b4fa42485e3a, 0x7c65c1e582e2e662, 0xeb1167b367a9c378, 0xd4713d60c8a70639, 0xf7c1bd874da5e709, 0x5ba91faf7a024204, 0xe443df789558867f, 0x37ebdcd9e87a1613, 0x23a7711a81332876), %a1 = <1 x float> 0x4091e330, %a2 = ptr 0x800100
; evidence: expected: 40 91 e3 30
; evidence: actual: 44 8f 19 80
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On big-endian, a <1 x float> argument on the stack is written as a vector and read as a double

define void @f(<12 x i64> %a0, <1 x float> %a1, ptr %a2) {
b0:
  store <1 x float> %a1, ptr %a2, align 4
  ret void
}
