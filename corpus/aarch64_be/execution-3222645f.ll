; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mattr=+strict-align,+outline-atomics -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <1 x bfloat> nan, but got <1 x bfloat> 0x0.
; compiler: LLVM 22.1.0
; signature: aarch64/execution [llvm.experimental.constrained.fptrunc on bfloat, vector]
; evidence: input: distinct pointers, small values: %a0 = <3 x i64> (0x7fffffffffffffff, 0xffffffffffffffff, 0x0), %a1 = <1 x double> nan
; evidence: expected: <1 x bfloat> nan
; evidence: actual: <1 x bfloat> 0x0
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A strict fptrunc from double to bfloat rounds a NaN like a number, which can make it zero

declare <1 x bfloat> @llvm.experimental.constrained.fptrunc.v1bf16.v1f64(<1 x double>, metadata, metadata)

define <1 x bfloat> @f(<3 x i64> %a0, <1 x double> %a1) strictfp {
b0:
  %v0 = call <1 x bfloat> @llvm.experimental.constrained.fptrunc.v1bf16.v1f64(<1 x double> %a1, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret <1 x bfloat> %v0
}
