; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr9 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a1+80 on return wrong: expected 4c c3 83 d9 3f 5d bc e6, but got 00 00 00 00 00 00 00 00.
; compiler: LLVM 22.1.0
; signature: powerpc/execution [getelementptr, load, ret, store on vector]
; evidence: input: overlapping pointers: %a0 = ptr 0x800100, %a1 = ptr 0x800108
; evidence: memory: %a1+56 holds 4c c3 83 d9 3f 5d bc e6
; evidence: memory: %a1+64 holds 2c ca 64 ab ee 97 9b c8
; evidence: expected: 4c c3 83 d9 3f 5d bc e6
; evidence: actual: 00 00 00 00 00 00 00 00
; evidence: run by: qemu-ppc64le
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 5
; accepted: yes
; note: Two loads that are merged to swap their halves move below a store that may alias them

define void @f(ptr %a0, ptr %a1) {
b0:
  %m1 = getelementptr i8, ptr %a0, i32 64
  %v0 = load <2 x i32>, ptr %m1, align 8
  %m2 = getelementptr i8, ptr %a0, i32 72
  %v1 = load <2 x i32>, ptr %m2, align 8
  %m3 = getelementptr i8, ptr %a1, i32 56
  store <2 x i32> zeroinitializer, ptr %m3, align 8
  %m4 = getelementptr i8, ptr %a1, i32 72
  store <2 x i32> %v1, ptr %m4, align 8
  %m5 = getelementptr i8, ptr %a1, i32 80
  store <2 x i32> %v0, ptr %m5, align 8
  ret void
}
