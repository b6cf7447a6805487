; RUN: llc -mtriple=sparcv9-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code does not return as it should: it dies of a segmentation fault.
; compiler: LLVM 22.1.0
; signature: sparc/execution [llvm.experimental.constrained.fdiv on fp128]
; proof: It is wrong with every optional pass off (-opt-bisect-limit=0), so the cause is in selection or in a pass that always runs.
; evidence: input: distinct pointers
; evidence: expected: a return
; evidence: actual: it dies of a segmentation fault
; evidence: run by: qemu-sparc64
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A strict fp128 operation passes values to a `_Qp_` routine, which takes pointers

declare fp128 @llvm.experimental.constrained.fdiv.f128(fp128, fp128, metadata, metadata)

define fp128 @f() strictfp {
b0:
  %v0 = call fp128 @llvm.experimental.constrained.fdiv.f128(fp128 zeroinitializer, fp128 zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret fp128 %v0
}
