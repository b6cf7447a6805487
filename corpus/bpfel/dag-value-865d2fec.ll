; RUN: llc -mtriple=bpfel-unknown-none -O3 -mcpu=v1 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: dag-value
; kind: latent
; summary: The Type-legalized DAG makes the address that t39 reads poison. The code may work today, but any later combine may make use of the poison.
; compiler: LLVM 22.1.0
; signature: bpf/dag-value/became-poison/Type-legalized [cttz_zero_undef]
; proof: input: %0 = 0xd8f16adf91b7584a
; proof: expected: no access (Optimized lowered)
; proof: actual: poison (Type-legalized)
; proof: rewrite: the legalization of cttz_zero_undef
; proof: Optimized lowered: t3: i32 = truncate [ORD=1] t2
; proof: Optimized lowered: t5: i32 = ushlsat [ORD=2] t3, t12
; proof: Optimized lowered: t6: i32 = cttz_zero_undef [ORD=3] t5
; proof: Type-legalized: t14: i64 = shl [ORD=2] t2, Constant:i64<32>
; proof: Type-legalized: t15: i64 = ushlsat [ORD=2] t14, t12
; proof: Type-legalized: t16: i64 = srl [ORD=2] t15, Constant:i64<32>
; proof: Type-legalized: t32: i64 = sub [ORD=3] Constant:i64<0>, t16
; proof: Type-legalized: t33: i64 = and [ORD=3] t16, t32
; proof: Type-legalized: t34: i64 = mul [ORD=3] t33, Constant:i64<125613361>
; proof: Type-legalized: t35: i64 = and [ORD=3] t34, Constant:i64<4294967295>
; proof: Type-legalized: t36: i64 = srl [ORD=3] t35, Constant:i64<27>
; proof: Type-legalized: t38: i64 = sign_extend_inreg [ORD=3] t36, ValueType:ch:i32
; proof: Type-legalized: t26: i64 = add [ORD=3] ConstantPool:i64<[32 x i8] c"\00\01\1C\02\1D\0E\18\03\1E\16\14\0F\19\11\04\08\1F\1B\0D\17\15\13\10\07\1A\0C\12\06\0B\05\0A\09"> 0, t38
; proof: Type-legalized: t39: i64,ch = load<(load (s8) from constant-pool), zext from i8> [ORD=3] t0, t26, undef:i64
; proof: No wrong code showed in it, or in 20 variants of it. It was not run.
; size: 2
; accepted: yes
; note: A count of trailing zeros reads its table at an index that may be poison

declare i32 @llvm.ushl.sat.i32(i32, i32)
declare i32 @llvm.cttz.i32(i32, i1)

define i32 @f(i32 %a0) {
b0:
  %v0 = call i32 @llvm.ushl.sat.i32(i32 %a0, i32 %a0)
  %v1 = call i32 @llvm.cttz.i32(i32 %v0, i1 true)
  ret i32 %v1
}
