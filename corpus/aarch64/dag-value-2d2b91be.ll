; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+sve -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized type-legalized DAG lets undefined bits reach the value copied to $z1. The code is right only if selection happens to put the right bits there. The combiner does it when it rewrites and into a value that it had.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/became-undefined/Optimized type-legalized [and into a value that it had]
; proof: input: vscale = 2, %0 = 0x10000000, %1 = <0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1>, [0x10000001] = <0, 0x??04, 0x??a6, 0, 0x??03, 0x??7f, 0, 0x??01, 0x??80, 0, 0x??01, 0, 0x??03, 0, 0x??50, 0x??4e>
; proof: expected: <0x80, 0, 1, 0, 3, 0, 0x50, 0x4e> (Type-legalized)
; proof: actual: <0xd480, 0, 0xa001, 0, 0x4003, 0, 0xd350, 0x324e> (Optimized type-legalized)
; proof: rewrite: the combiner's visit 22, to t31: nxv4i32 = and t35, t30
; proof: - t31: nxv4i32 = and t35, t30
; proof: without: -debug-counter=dagcombine=0-21
; proof: Type-legalized: t31: nxv4i32 = and [ORD=3] t35, t30
; proof: Optimized type-legalized: t35: nxv4i32 = AArch64ISD::UUNPKHI [ORD=3] t22
; proof: No wrong code showed in it, or in 17 variants of it.
; size: 2
; accepted: yes
; note: A mask after an unpack is dropped, although the masked load below it may extend with any bits

declare <vscale x 8 x i8> @llvm.masked.load.nxv8i8(ptr, i32, <vscale x 8 x i1>, <vscale x 8 x i8>)

define <vscale x 8 x i32> @masked_zload_8i8_8i32(ptr %a0, <vscale x 8 x i1> %a1) {
b0:
  %v0 = call <vscale x 8 x i8> @llvm.masked.load.nxv8i8(ptr %a0, i32 16, <vscale x 8 x i1> %a1, <vscale x 8 x i8> zeroinitializer)
  %v1 = zext <vscale x 8 x i8> %v0 to <vscale x 8 x i32>
  ret <vscale x 8 x i32> %v1
}
