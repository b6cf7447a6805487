; RUN: llc -mtriple=mips64-unknown-linux-gnuabi64 -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: call-operands
; kind: latent
; summary: The stack arguments of JAL span 19 bytes, but ADJCALLSTACKDOWN makes room for 16. The rest land on the caller's own frame.
; compiler: LLVM 22.1.0
; signature: mips/call-operands/frame-too-small [fastcc]
; proof: Machine code: bb.0:
; proof: Machine code: ADJCALLSTACKDOWN 16, 0, implicit-def dead $sp, implicit $sp ; 16 bytes
; proof: Machine code: ...
; proof: Machine code: SDR $zero_64, %2:gpr64, 11 :: (store (s64), align 4) ; ends at 19
; proof: Machine code: ...
; proof: Machine code: JAL @h2, <regmask>, implicit-def dead $ra, implicit $a0, implicit $a1, implicit $a2, implicit $a3, implicit $t0, implicit $t1, implicit $t2, implicit $t3, implicit $t4, implicit $t5, implicit $t6, implicit $t7, implicit $t8, implicit $v1, implicit-def $sp
; proof: No wrong code showed in it, or in 16 variants of it.
; size: 1
; accepted: yes
; note: The stack arguments of a fastcc call with small vectors overrun its frame

declare fastcc void @h2(<7 x i8>, <7 x i8>, i16, <3 x i8>)

define void @f(i16 %a0) {
b0:
  call fastcc void @h2(<7 x i8> zeroinitializer, <7 x i8> zeroinitializer, i16 %a0, <3 x i8> zeroinitializer)
  ret void
}
