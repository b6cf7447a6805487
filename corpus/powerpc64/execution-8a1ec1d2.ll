; RUN: llc -mtriple=powerpc64-unknown-linux-gnu -O2 -mcpu=pwr9 -target-abi=elfv2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <8 x i16> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0xffff, 0x0), but got <8 x i16> (0x0, 0x0, 0x0, 0x0, 0xffff, 0x0, 0xffff, 0x0).
; compiler: LLVM 22.1.0
; signature: powerpc/execution [llvm.fptoui.sat on vector]
; evidence: input: distinct pointers, telling values: %p1 = ptr 0x800100, %p3 = ptr 0x800200
; evidence: memory: %p3 holds 99 8b e8 00 c0 61 70 01 99 8b e8 00 c1 d7 6f ff e6 85 08 00 99 8b e8 00 18 98 d8 00 80 00 00 01
; evidence: expected: <8 x i16> (0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0xffff, 0x0)
; evidence: actual: <8 x i16> (0x0, 0x0, 0x0, 0x0, 0xffff, 0x0, 0xffff, 0x0)
; evidence: run by: qemu-ppc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 3
; accepted: yes
; note: fptoui.sat of a signalling NaN gives the greatest value in place of zero

declare void @h0()
declare <8 x i16> @llvm.fptoui.sat.v8i16.v8f32(<8 x float>)

define <8 x i16> @f(ptr %p1, ptr %p3) {
entry:
  call void @h0()
  %v10 = load <8 x float>, ptr %p3, align 32
  %v11 = call <8 x i16> @llvm.fptoui.sat.v8i16.v8f32(<8 x float> %v10)
  ret <8 x i16> %v11
}
