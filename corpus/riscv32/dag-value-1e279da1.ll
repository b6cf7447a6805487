; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+m,+a,+f,+d,+c,+v,+zvfh,+zfh,+zvbb,+zba,+zbb,+zbs -target-abi=ilp32d -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Optimized legalized DAG makes the memory at 0x10000004 poison. The code may work today, but any later combine may make use of the poison. The combiner does it when it rewrites RISCVISD::SELECT_CC into and, setcc, sub, xor.
; compiler: LLVM 22.1.0
; signature: riscv/dag-value/became-poison/Optimized legalized [RISCVISD::SELECT_CC into and, setcc, sub, xor]
; proof: input: %1 = 0xf, %0 = 0x10000000
; proof: expected: 00 00 00 00 (Legalized)
; proof: actual: poison (Optimized legalized)
; proof: rewrite: the combiner's visit 39, to t40: i32 = RISCVISD::SELECT_CC t29, Constant:i32<0>, setlt:ch, Constant:i32<0>, t34
; proof: - t40: i32 = RISCVISD::SELECT_CC t29, Constant:i32<0>, setlt:ch, Constant:i32<0>, t34
; proof: + t50: i32 = setcc t29, Constant:i32<0>, setlt:ch
; proof: + t52: i32 = xor t50, Constant:i32<1>
; proof: + t47: i32 = sub Constant:i32<0>, t52
; proof: + t48: i32 = and t47, t34
; proof: without: -debug-counter=dagcombine=0-38
; proof: Legalized: t32: i32 = srl [ORD=3] OpaqueConstant:i32<1>, Constant:i32<1>
; proof: Legalized: t30: i32 = sub [ORD=3] Constant:i32<31>, t4
; proof: Legalized: t33: i32 = srl [ORD=3] t32, t30
; proof: Legalized: t40: i32 = RISCVISD::SELECT_CC [ORD=3] t29, Constant:i32<0>, setlt:ch, t33, t34
; proof: Optimized legalized: t50: i32 = setcc [ORD=3] t29, Constant:i32<0>, setlt:ch
; proof: Optimized legalized: t54: i32 = add [ORD=3] t50, Constant:i32<-1>
; proof: Optimized legalized: t48: i32 = and [ORD=3] t54, t34
; proof: No wrong code showed in it, or in 5 variants of it.
; size: 3
; accepted: yes
; note: A select of zero becomes a mask after legalization, which lets an oversized shift's poison through

define void @f(ptr %a0, i64 %a1) {
b0:
  %v0 = shl i64 1, %a1
  %v1 = shl i64 1, 0
  store i64 %v0, ptr %a0, align 8
  ret void
}
