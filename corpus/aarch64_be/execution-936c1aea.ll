; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 -mcpu=neoverse-v2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <vscale x 4 x i16> (0x4f08, 0x3509, 0x519e, 0xc7df), but got <vscale x 4 x i16> (0x0, 0x0, 0x0, 0x0).
; compiler: LLVM 22.1.0
; signature: aarch64/execution [bitcast on half, vector]
; evidence: input: distinct pointers: %a0 = <vscale x 4 x half> (0x4f08, 0x3509, 0x519e, 0xc7df)
; evidence: expected: <vscale x 4 x i16> (0x4f08, 0x3509, 0x519e, 0xc7df)
; evidence: actual: <vscale x 4 x i16> (0x0, 0x0, 0x0, 0x0)
; evidence: run by: qemu-aarch64_be with 128-bit vectors
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: On big-endian, a bitcast of an unpacked scalable vector moves each lane to the unused half of its container

define <vscale x 4 x i16> @f(<vscale x 4 x half> %a0) {
b0:
  %v0 = bitcast <vscale x 4 x half> %a0 to <vscale x 4 x i16>
  ret <vscale x 4 x i16> %v0
}
