; RUN: llc -mtriple=powerpc64le-unknown-linux-gnu -O2 -mcpu=pwr10 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: verifier
; kind: crash
; summary: The machine verifier rejects the code after Register Coalescer: Bad machine code: Register not marked live out of predecessor.
; diagnostic: Bad machine code: Register not marked live out of predecessor
; compiler: LLVM 22.1.0
; signature: powerpc/verifier/verifier/Register not marked live out of predecessor | After Register Coalescer
; size: 4
; accepted: yes
; note: Coalescing around an invoke that returns <16 x half> leaves a register not live out

declare <16 x half> @h1()
declare i32 @__gxx_personality_v0(...)
declare void @h2(ptr, <16 x half>)

define <16 x half> @f(ptr %a0) personality ptr @__gxx_personality_v0 {
b0:
  %v0 = invoke <16 x half> @h1() to label %b1 unwind label %b2
b1:
  ret <16 x half> %v0
b2:
  %v1 = landingpad { ptr, i32 } catch ptr null
  call void @h2(ptr %a0, <16 x half> zeroinitializer)
  ret <16 x half> zeroinitializer
}
