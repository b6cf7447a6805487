; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O2 -mcpu=pwr9 -target-abi=elfv2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <2 x i128> (0x80f9bc7ce0d0584129958c53edf7db05, 0x528abee5169f48490bc7414ba5e68d75), but got <2 x i128> (0xe3e70682c2094cac629f6fbed82c07cd, 0xf728b4fa42485e3a0a5d2f346baa9455).
; compiler: LLVM 22.1.0
; signature: powerpc/execution [llvm.fshr on vector, wide integer]
; evidence: input: distinct pointers: %a0 = <2 x i128> (0xe3e70682c2094cac629f6fbed82c07cd, 0xf728b4fa42485e3a0a5d2f346baa9455)
; evidence: expected: <2 x i128> (0x80f9bc7ce0d0584129958c53edf7db05, 0x528abee5169f48490bc7414ba5e68d75)
; evidence: actual: <2 x i128> (0xe3e70682c2094cac629f6fbed82c07cd, 0xf728b4fa42485e3a0a5d2f346baa9455)
; evidence: run by: qemu-ppc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A rotation of <2 x i128> by a constant that is no multiple of 8 is dropped

declare <2 x i128> @llvm.fshr.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)

define <2 x i128> @f(<2 x i128> %a0) {
b0:
  %v0 = call <2 x i128> @llvm.fshr.v2i128(<2 x i128> %a0, <2 x i128> %a0, <2 x i128> <i128 19, i128 19>)
  ret <2 x i128> %v0
}
