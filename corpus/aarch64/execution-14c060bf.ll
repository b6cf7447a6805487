; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the memory at %a0 on return wrong: expected 04, but got 02.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [llvm.experimental.vector.histogram.add on vector]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: equal pointers, small values: %a0 = ptr 0x800100, %a1 = <vscale x 2 x i64> (0x3e, 0x7fffffffffffffff, 0x0, 0x8000000000000000), %a2 = <vscale x 2 x i1> (0x0, 0x1, 0x1, 0x1), %a3 = i32 0x2
; evidence: memory: 0x8000fc holds 80 00 00 00
; evidence: memory: %a0 holds 00 00 ff 00
; evidence: expected: 04
; evidence: actual: 02
; evidence: run by: qemu-aarch64 with 256-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: A histogram counts equal indices, and misses two that wrap to one address

declare void @llvm.experimental.vector.histogram.add.nxv2p0.i32(<vscale x 2 x ptr>, i32, <vscale x 2 x i1>)

define void @f(ptr %a0, <vscale x 2 x i64> %a1, <vscale x 2 x i1> %a2, i32 %a3) "target-features"="+sve2" {
b0:
  %v0 = getelementptr i32, ptr %a0, <vscale x 2 x i64> %a1
  call void @llvm.experimental.vector.histogram.add.nxv2p0.i32(<vscale x 2 x ptr> %v0, i32 %a3, <vscale x 2 x i1> %a2)
  ret void
}
