; RUN: llc -mtriple=sprout-unknown-unknown-elf -O2 < %s
define i32 @f(i32 %a) {
  %r = xor i32 %a, -1
  ret i32 %r
}
