; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: wrong code, shown by a run
; summary: The Optimized type-legalized DAG gets the value copied to $eax wrong: 0 in place of 0xf. That is in one of the orders that its chains allow. The combiner does it when it rewrites store into store.
; compiler: LLVM 22.1.0
; signature: x86/dag-value/wrong-value/Optimized type-legalized [store into store]
; proof: input: %0 = 0x10000000, [0x10000000] = 0xf00001f71, %1 = 0xd, %2 = 0
; proof: expected: 0xf (Type-legalized)
; proof: actual: 0 (Optimized type-legalized)
; proof: order: one that the chains allow; in another the value is right
; proof: rewrite: the combiner's visit 45, to t25: ch = store<(store (s32), align 8)> t44:1, Constant:i32<0>, t24, undef:i64
; proof: - t25: ch = store<(store (s32), align 8)> t44:1, Constant:i32<0>, t24, undef:i64
; proof: + t45: ch = store<(store (s32), align 8)> t0, Constant:i32<0>, t24, undef:i64
; proof: + t46: ch = TokenFactor t44:1, t45
; proof: without: -debug-counter=dagcombine=0-44
; proof: Type-legalized: t35: i64,ch = load<(load (s64) from %ir.a0)> [ORD=2] t0, t2, undef:i64
; proof: Type-legalized: t36: v2i64 = scalar_to_vector [ORD=2] t35
; proof: Type-legalized: t37: v4i32 = bitcast [ORD=2] t36
; proof: Type-legalized: t38: i32 = extract_vector_elt [ORD=3] t37, Constant:i64<1>
; proof: Optimized type-legalized: t43: i64 = add nuw [ORD=2] t2, Constant:i64<4>
; proof: Optimized type-legalized: t44: i32,ch = load<(load (s32) from %ir.a0 + 4, basealign 8)> [ORD=2] t0, t43, undef:i64
; proof: Optimized type-legalized: t45: ch = store<(store (s32), align 8)> [ORD=5] t0, Constant:i32<0>, t24, undef:i64
; evidence: input: distinct pointers: %a0 = ptr 0x800100, %a1 = i32 0xd82c07cd, %grown0 = i32 0x629f6fbe
; evidence: memory: %a0 holds c3 9f af 42 02 8e f1 0f
; evidence: expected: i32 0x7290fdc0
; evidence: actual: i32 0x629f6fbe
; evidence: run by: the embedded emulator
; evidence: with qemu-x86_64: the same
; evidence: with the host: the same
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 5
; accepted: yes
; note: A store to a variable lane claims the vector's alignment, and so loses its order with a load https://github.com/llvm/llvm-project/issues/215530

define i32 @swap_lane(ptr %a0, i32 %a1, i32 %grown0) {
b0:
  %v0 = load <2 x i32>, ptr %a0, align 8
  %v1 = extractelement <2 x i32> %v0, i64 1
  %v2 = insertelement <2 x i32> %v0, i32 0, i32 %a1
  store <2 x i32> %v2, ptr %a0, align 8
  %grown1 = add i32 %v1, %grown0
  ret i32 %grown1
}
