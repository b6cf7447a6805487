; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -mcpu=pwr7 -relocation-model=pic -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by running the DAG
; summary: The Optimized lowered DAG gets the value copied to $v2 wrong: <0, 0, 0, 0x19, 0x9f, 0xc4, 0x77, 0xfe, 0xb7, 0xb6, 0xbf, 0x5f, 0xd7, 0xe8, 0xdf, 0xef> in place of <0, 0x19, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??>.
; compiler: LLVM 22.1.0
; signature: powerpc/dag-value/wrong-value/Optimized lowered [concat_vectors into scalar_to_vector]
; proof: input: %0 = 0x19
; proof: expected: <0, 0x19, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??, 0x??> (Initial)
; proof: actual: <0, 0, 0, 0x19, 0x9f, 0xc4, 0x77, 0xfe, 0xb7, 0xb6, 0xbf, 0x5f, 0xd7, 0xe8, 0xdf, 0xef> (Optimized lowered)
; proof: rewrite: the combiner's visit 4, to t15: v16i8 = concat_vectors t4, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8
; proof: - t3: i16 = truncate t2
; proof: - t4: v2i8 = bitcast t3
; proof: - t15: v16i8 = concat_vectors t4, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8, undef:v2i8
; proof: + t17: v4i32 = scalar_to_vector t2
; proof: + t18: v16i8 = bitcast t17
; proof: without: -debug-counter=dagcombine=0-3
; proof: Initial: t3: i16 = truncate [ORD=1] t2
; proof: Initial: t4: v2i8 = bitcast [ORD=2] t3
; proof: Initial: t6: i8 = extract_vector_elt [ORD=2] t4, Constant:i32<0>
; proof: Initial: t8: i8 = extract_vector_elt [ORD=2] t4, Constant:i32<1>
; proof: Initial: t10: v16i8 = BUILD_VECTOR [ORD=3] t6, t8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8, undef:i8
; proof: Optimized lowered: t17: v4i32 = scalar_to_vector [ORD=3] t2
; proof: Optimized lowered: t18: v16i8 = bitcast [ORD=3] t17
; size: 1
; accepted: yes
; note: On big-endian, a bitcast of i16 to <2 x i8> is put in the wrong lanes, as a combine looks through its truncation

define <2 x i8> @f(i16 %a0) {
b0:
  %v0 = bitcast i16 %a0 to <2 x i8>
  ret <2 x i8> %v0
}
