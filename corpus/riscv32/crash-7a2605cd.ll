; RUN: llc -mtriple=riscv32-unknown-linux-gnu -O2 -mattr=+d,+zfh,+zvfhmin,+v,+m -target-abi=ilp32d -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: crash
; kind: crash
; summary: The compiler stopped with a fatal error: Cannot scalarize scalable vector stores. It was in TargetLowering::scalarizeVectorStore, called from VectorLegalizer::LegalizeOp, called from SelectionDAG::LegalizeVectors. The trace ends after the "Optimized type-legalized" DAG of bb.0.
; diagnostic: Cannot scalarize scalable vector stores
; compiler: LLVM 22.1.0
; signature: riscv/crash/fatal/Cannot scalarize scalable vector stores [ret, store on vector]
; size: 1
; accepted: yes
; note: A store of a scalable vector of i7 cannot be scalarised

define void @f(ptr %a0) {
b0:
  store <vscale x 8 x i7> zeroinitializer, ptr %a0, align 1
  ret void
}
