; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: execution
; summary: The compiled code gets the result wrong: expected <4 x i16> (0x6e07, 0x723b, 0x25cc, 0xbe33), but got <4 x i16> (0xf63d, 0xb3fc, 0xeca6, 0x2586).
; compiler: LLVM 22.1.0
; signature: riscv/execution/result/aggregate float vector
; evidence: input: distinct pointers: %a0 = { double, <4 x i16>, <4 x i16>, double } (0xc02f64c84d265667, 0xf63d, 0xb3fc, 0xeca6, 0x2586, 0x6e07, 0x723b, 0x25cc, 0xbe33, 0x4060f7f156f934a4)
; evidence: expected: <4 x i16> (0x6e07, 0x723b, 0x25cc, 0xbe33)
; evidence: actual: <4 x i16> (0xf63d, 0xb3fc, 0xeca6, 0x2586)
; evidence: at O0: the same, so the fault is in lowering that both levels share
; size: 1
; accepted: yes
; note: Members of one aggregate argument that go by reference are passed on top of each other

define <4 x i16> @f({ double, <4 x i16>, <4 x i16>, double } %a0) {
b0:
  %v0 = extractvalue { double, <4 x i16>, <4 x i16>, double } %a0, 2
  ret <4 x i16> %v0
}
