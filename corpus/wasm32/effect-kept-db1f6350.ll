; RUN: llc -mtriple=wasm32-unknown-unknown -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: effect-kept
; kind: wrong code, shown by the machine code
; summary: The volatile update of %a0 is gone from the machine code.
; compiler: LLVM 22.1.0
; signature: wasm/effect-kept/lost/Machine code volatile update [cmpxchg on wide integer]
; proof: IR: %v0 = cmpxchg volatile ptr %a0, i128 0, i128 0 monotonic monotonic, align 16
; size: 1
; accepted: yes
; note: Without atomics, a volatile cmpxchg becomes plain accesses, which are deleted

define void @f(ptr %a0) {
b0:
  %v0 = cmpxchg volatile ptr %a0, i128 0, i128 0 monotonic monotonic, align 16
  ret void
}
