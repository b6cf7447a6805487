; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it jumps to 0x5ac3e1975ac3e1d0.
; compiler: LLVM 22.1.0
; signature: aarch64/execution/bad-jump/preserve_mostcc tail
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = ptr ?
; evidence: expected: a return
; evidence: actual: it jumps to 0x5ac3e1975ac3e1d0
; evidence: run by: the embedded emulator
; evidence: with GlobalISel: the same
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 2
; accepted: yes
; note: A preserve_mostcc tail call jumps through a register that its epilogue just restored

declare preserve_mostcc void @callee0()

define preserve_mostcc void @f(ptr %a0) {
b0:
  call preserve_mostcc void @callee0()
  tail call preserve_mostcc void %a0()
  ret void
}
