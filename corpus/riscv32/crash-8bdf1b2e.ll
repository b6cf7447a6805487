; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+zve64d,+f,+d,+zvfbfmin -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler reached code marked unreachable: UNREACHABLE executed at RISCVISelLowering.cpp:23572! It was in RISCVTargetLowering::analyzeInputArgs, called from RISCVTargetLowering::LowerFormalArguments, called from SelectionDAGISel::LowerArguments.
; diagnostic: UNREACHABLE executed at RISCVISelLowering.cpp:23572!
; compiler: LLVM 22.1.0
; signature: riscv/crash/unreachable/RISCVISelLowering.cpp | UNREACHABLE executed at RISCVISelLowering.cpp:_! [fastcc]
; size: 0
; accepted: yes
; note: A vector tuple that a fastcc function takes reaches unreachable code

define fastcc void @test_vsuxseg5_nxv1f64_triscv.vector.tuple_nxv8i8_5t_nxv1i32(target("riscv.vector.tuple", <vscale x 8 x i8>, 5) %a0) {
b0:
  ret void
}
