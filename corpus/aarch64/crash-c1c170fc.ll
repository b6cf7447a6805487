; RUN: llc -mtriple=aarch64-unknown-linux-gnu -O2 -mattr=+sve,+bf16 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be dropped, use EVT::getVectorElementCount() instead.
; diagnostic: Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be dropped, use EVT::getVectorElementCount() instead
; compiler: LLVM 22.1.0
; signature: aarch64/crash/fatal/Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be dropped, use EVT::getVectorElementCount() instead [fptrunc on bfloat, vector]
; size: 1
; accepted: yes
; note: fptrunc of a scalable vector of double to bfloat is unrolled as if it were fixed

define <vscale x 2 x bfloat> @f(<vscale x 2 x double> %a0) {
b0:
  %v0 = fptrunc <vscale x 2 x double> %a0 to <vscale x 2 x bfloat>
  ret <vscale x 2 x bfloat> %v0
}
