; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -force-streaming-compatible -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Vector/type-legalized DAG gets the value copied to %0 wrong: 0xffffffc1 in place of 0x????c6c1.
; compiler: LLVM 22.1.0
; signature: aarch64/dag-value/wrong-value/Vector/type-legalized [llvm.masked.store on vector]
; proof: input: %2 = <5, 0, 0, 0xfe, 0xfe, 0xc0, 7, 1, 0x1c, 1, 1, 0x12, 4, 0x40, 0x81, 1>
; proof: expected: 0x????c6c1 (Initial)
; proof: actual: 0xffffffc1 (Vector/type-legalized)
; proof: Initial: t5: v16i1 = truncate [ORD=1] t4
; proof: Initial: t6: i16 = bitcast [ORD=2] t5
; proof: Initial: t7: i32 = any_extend [ORD=2] t6
; proof: Vector/type-legalized: t147: i32 = add [ORD=1] t143, t146
; proof: Vector/type-legalized: t150: i32 = and [ORD=1] t149, Constant:i32<16>
; proof: Vector/type-legalized: t151: i32 = add [ORD=1] t147, t150
; proof: Vector/type-legalized: t154: i32 = and [ORD=1] t153, Constant:i32<32>
; proof: Vector/type-legalized: t155: i32 = add [ORD=1] t151, t154
; proof: Vector/type-legalized: t157: i32 = sign_extend_inreg [ORD=1] t156, ValueType:ch:i1
; proof: Vector/type-legalized: t158: i32 = and [ORD=1] t157, Constant:i32<64>
; proof: Vector/type-legalized: t159: i32 = add [ORD=1] t155, t158
; proof: Vector/type-legalized: t160: i32 = extract_vector_elt [ORD=1] t4, Constant:i64<7>
; proof: Vector/type-legalized: t161: i32 = sign_extend_inreg [ORD=1] t160, ValueType:ch:i1
; proof: Vector/type-legalized: t162: i32 = and [ORD=1] t161, Constant:i32<-128>
; proof: Vector/type-legalized: t163: i32 = add [ORD=1] t159, t162
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = <16 x i1> (0x1, 0x0, 0x1, 0x1, 0x0, 0x0, 0x0, 0x1, 0x1, 0x0, 0x0, 0x1, 0x1, 0x1, 0x0, 0x1)
; evidence: expected: 4d 16 00 00 00 20
; evidence: actual: 00 00 00 00 00 00
; evidence: run by: the embedded emulator
; evidence: with qemu-aarch64 with 128-bit vectors: the same
; evidence: with GlobalISel: as expected
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: In streaming-compatible code, the bits of a mask are summed with the eighth taken as -128

declare void @llvm.masked.store.v16i8(<16 x i8>, ptr, i32, <16 x i1>)

define void @masked_store_v16i8(ptr %a0, <16 x i1> %a1) {
b0:
  call void @llvm.masked.store.v16i8(<16 x i8> zeroinitializer, ptr %a0, i32 8, <16 x i1> %a1)
  ret void
}
