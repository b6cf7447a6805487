; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O0 -fast-isel=false -global-isel=false -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i128 0x0, but got i128 0xe3e70682c2094cac629f6fbed82c07cd.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/result/O0 aggregate atomic cmpxchg icmp select wide-integer
; evidence: input: distinct pointers: %a0 = i128 0xe3e70682c2094cac629f6fbed82c07cd, %a1 = i128 0xf728b4fa42485e3a0a5d2f346baa9455, %a2 = ptr 0x800100
; evidence: memory: %a2 holds c3 9f af 42 02 8e f1 0f ba 4d 16 ce e6 83 20 eb
; evidence: expected: i128 0x0
; evidence: actual: i128 0xe3e70682c2094cac629f6fbed82c07cd
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with GlobalISel: as expected
; size: 3
; accepted: yes
; note: A 128-bit cmpxchg clobbers the flags of an earlier comparison

define i128 @f(i128 %a0, i128 %a1, ptr %a2) {
b0:
  %v0 = icmp ugt i128 %a1, %a0
  %v1 = cmpxchg ptr %a2, i128 0, i128 0 monotonic monotonic, align 16
  %v2 = select i1 %v0, i128 0, i128 %a0
  ret i128 %v2
}
