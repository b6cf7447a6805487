; RUN: llc -mtriple=ve-unknown-linux-gnu -O2 -mattr=+vpu -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: physreg-defined
; kind: crash
; summary: VBRDil in bb.0 reads $vl, but nothing in the block defines it and it is not live-in. Nothing before it in bb.0 leaves a value in $vl.
; diagnostic: Bad machine code: Using an undefined physical register
; compiler: LLVM 22.1.0
; signature: ve/physreg-defined/no-definition/$vl
; size: 1
; accepted: yes
; note: A vector of zeros is broadcast under a vector length that nothing sets

declare <256 x i1> @llvm.ve.vl.vfmkwle.mvl(<256 x double>, i32)

define <256 x i1> @vfmkwle_mvl() {
b0:
  %v0 = tail call <256 x i1> @llvm.ve.vl.vfmkwle.mvl(<256 x double> zeroinitializer, i32 256)
  ret <256 x i1> %v0
}
