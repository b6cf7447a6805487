; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -mcpu=mips64r2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i64 0xda81ef087d20b02c, but got i64 0x435191d47d20b02c.
; compiler: LLVM 22.1.0
; signature: mips/execution [icmp, llvm.vector.reduce.add, mul, sext, zext on vector]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = i32 0xd82c07cd, %a1 = <12 x i32> (0x629f6fbe, 0xc2094cac, 0xe3e70682, 0x6baa9455, 0xa5d2f34, 0x42485e3a, 0xf728b4fa, 0x82e2e662, 0x7c65c1e5, 0x67a9c378, 0xeb1167b3, 0xc8a70639), %a2 = <12 x i32> (0xd4713d60, 0x4da5e709, 0xf7c1bd87, 0x7a024204, 0x5ba91faf, 0x9558867f, 0xe443df78, 0xe87a1613, 0x37ebdcd9, 0x81332876, 0x23a7711a, 0x48268673), %a3 = ptr 0x800100
; evidence: expected: i64 0xda81ef087d20b02c
; evidence: actual: i64 0x435191d47d20b02c
; evidence: run by: qemu-mips64
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 9
; accepted: yes
; note: An i32 argument that is spilled loses its sign extension to i64

@g1 = external dso_local global [1024 x i8], align 64

declare i64 @llvm.vector.reduce.add.v12i64(<12 x i64>)

define i64 @f(i32 %a0, <12 x i32> %a1, <12 x i32> %a2, ptr %a3) {
b0:
  %v0 = icmp sle <12 x i32> %a1, %a2
  %v1 = zext <12 x i1> %v0 to <12 x i64>
  %v2 = call i64 @llvm.vector.reduce.add.v12i64(<12 x i64> %v1)
  %m1 = getelementptr i8, ptr @g1, i32 32
  store i32 %a0, ptr %m1, align 4
  %v3 = sext <12 x i32> %a2 to <12 x i64>
  %v4 = sext <12 x i32> %a1 to <12 x i64>
  %v5 = mul <12 x i64> %v3, %v4
  %v6 = call i64 @llvm.vector.reduce.add.v12i64(<12 x i64> %v5)
  store i64 %v2, ptr %a3, align 8
  ret i64 %v6
}
