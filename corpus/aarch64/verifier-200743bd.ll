; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -global-isel -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects G_BSWAP after LoadStoreOpt: Bad machine code: G_BSWAP size must be a multiple of 16 bits.
; diagnostic: Bad machine code: G_BSWAP size must be a multiple of 16 bits
; compiler: LLVM 22.1.0
; signature: aarch64/verifier/verifier/G_BSWAP size must be a multiple of _ bits | After LoadStoreOpt [lshr, trunc] under GlobalISel
; size: 8
; accepted: yes
; note: Under GlobalISel, three byte stores are merged into a byte swap of 24 bits

define void @f(ptr %a0, i32 %a1) {
b0:
  %v0 = lshr i32 %a1, 16
  %v1 = trunc i32 %v0 to i8
  %m1 = getelementptr i8, ptr %a0, i32 65
  store i8 %v1, ptr %m1, align 1
  %v2 = lshr i32 %a1, 8
  %v3 = trunc i32 %v2 to i8
  %m2 = getelementptr i8, ptr %a0, i32 66
  store i8 %v3, ptr %m2, align 2
  %v4 = trunc i32 %a1 to i8
  %m3 = getelementptr i8, ptr %a0, i32 67
  store i8 %v4, ptr %m3, align 1
  ret void
}
