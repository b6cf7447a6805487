; RUN: llc -mtriple=s390x-unknown-linux-gnu -O2 -mcpu=z15 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; kind: wrong code, shown by a run
; summary: The compiled code gets the result wrong: expected <2 x i8> (0xd8, 0x2c), but got <2 x i8> (0xff, 0xff).
; compiler: LLVM 22.1.0
; signature: s390x/execution [bitcast on vector]
; evidence: input: distinct pointers: %a0 = i16 0xd82c
; evidence: expected: <2 x i8> (0xd8, 0x2c)
; evidence: actual: <2 x i8> (0xff, 0xff)
; evidence: run by: qemu-s390x
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: A bitcast of i16 to <2 x i8> takes the wrong half of the promoted word

define <2 x i8> @f(i16 %a0) {
b0:
  %v0 = bitcast i16 %a0 to <2 x i8>
  ret <2 x i8> %v0
}
