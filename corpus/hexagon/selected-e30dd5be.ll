; RUN: llc -mtriple=hexagon-unknown-unknown-elf -O2 -stop-after=finalize-isel -verify-machineinstrs < %s
; dagfuzz-case: 1
; oracle: selected
; kind: crash
; summary: No pattern selected t15 (bitcast). The matcher's last refusals were at index 157519, 157613, 157666, 157737, 157807, 157901, 157935, 157961. The compiler says: Cannot select: t15: f64 = bitcast [ORD=2] [ID=10] # D:0 t4.
; diagnostic: Cannot select: t15: f64 = bitcast [ORD=2] [ID=10] # D:0 t4
; compiler: LLVM 22.1.0
; signature: hexagon/selected/cannot-select/cannot select bitcast
; alias: hexagon/crash/cannot-select/cannot select bitcast
; size: 2
; accepted: yes
; note: A bitcast between two vectors of 128 bits leaves a 64-bit bitcast with no pattern

define void @f(<4 x i32> %a0, ptr %a1) {
b0:
  %v0 = bitcast <4 x i32> %a0 to <2 x double>
  store volatile <2 x double> %v0, ptr %a1, align 16
  ret void
}
