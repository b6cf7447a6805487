; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O2 -mcpu=pwr9 -target-abi=elfv2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <4 x i16> (0xa83c, 0x9803, 0x3caa, 0xe017), but got <4 x i16> (0x0, 0x0, 0x0, 0x0).
; compiler: LLVM 22.1.0
; signature: powerpc/execution [shufflevector on vector]
; evidence: input: distinct pointers: %p1 = ptr 0x800100
; evidence: memory: %p1+16 holds a6 8e 77 8c 49 9d 7e ea a8 3c 98 03 3c aa e0 17
; evidence: expected: <4 x i16> (0xa83c, 0x9803, 0x3caa, 0xe017)
; evidence: actual: <4 x i16> (0x0, 0x0, 0x0, 0x0)
; evidence: run by: qemu-ppc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 5
; accepted: yes
; note: A load that becomes a splat load moves below a store to its address

define <4 x i16> @f(ptr %p1) {
entry:
  %m1 = getelementptr i8, ptr %p1, i32 16
  %v12 = load <8 x i16>, ptr %m1, align 16
  %m2 = getelementptr i8, ptr %p1, i32 16
  store <8 x i16> zeroinitializer, ptr %m2, align 16
  %v16 = shufflevector <8 x i16> %v12, <8 x i16> zeroinitializer, <2 x i32> <i32 4, i32 5>
  %m3 = getelementptr i8, ptr %p1, i32 56
  store <2 x i16> %v16, ptr %m3, align 4
  %v17 = shufflevector <8 x i16> %v12, <8 x i16> zeroinitializer, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  ret <4 x i16> %v17
}
