; RUN: llc -mtriple=mips-unknown-linux-gnu -O2 -mcpu=mips32r5 -mattr=+msa,+fp64 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected i16 0xd862, but got i16 0x0.
; compiler: LLVM 22.1.0
; signature: mips/execution [bitcast on vector]
; evidence: input: distinct pointers: %a0 = <2 x i8> (0xd8, 0x62)
; evidence: expected: i16 0xd862
; evidence: actual: i16 0x0
; evidence: run by: qemu-mips
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 2
; accepted: yes
; note: With MSA on big-endian, a <2 x i8> argument is read from the wrong end of its word

define i16 @f(<2 x i8> %a0) {
b0:
  br label %b1
b1:
  %v0 = bitcast <2 x i8> %a0 to i16
  ret i16 %v0
}
