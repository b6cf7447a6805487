; RUN: llc -mtriple=riscv64-unknown-linux-gnu -O2 -mattr=+d,+zvfh,+zfbfmin,+zvfbfmin,+v -target-abi=lp64d -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be dropped, use EVT::getVectorElementCount() instead.
; diagnostic: Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be dropped, use EVT::getVectorElementCount() instead
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Possible incorrect use of EVT::getVectorNumElements() for scalable vector. Scalable flag may be dropped, use EVT::getVectorElementCount() instead [llvm.experimental.constrained.rint on vector]
; size: 1
; accepted: yes
; note: A strict rint of a scalable vector is unrolled as if it were fixed

declare <vscale x 4 x double> @llvm.experimental.constrained.rint.nxv4f64(<vscale x 4 x double>, metadata, metadata)

define void @vfadd_vv_nxv4f64() strictfp {
b0:
  %v0 = call <vscale x 4 x double> @llvm.experimental.constrained.rint.nxv4f64(<vscale x 4 x double> zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
