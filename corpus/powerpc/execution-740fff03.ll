; RUN: llc -mtriple=powerpc-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected float 0xbf800000, but got float 0x3f800000.
; compiler: LLVM 22.1.0
; signature: powerpc/execution/result/float sitofp
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers: %a0 = i1 0x1
; evidence: expected: float 0xbf800000
; evidence: actual: float 0x3f800000
; evidence: run by: the embedded emulator
; evidence: with qemu-ppc: the same
; evidence: at O0: as expected, so the optimised code is the odd one
; size: 1
; accepted: yes
; note: sitofp of i1 true gives 1.0 and not -1.0

define float @f(i1 %a0) {
b0:
  %v0 = sitofp i1 %a0 to float
  ret float %v0
}
