; RUN: llc -mtriple=sprout-unknown-unknown-elf -O2 < %s
define i32 @f(i32 %a, i32 %b, i32 %c) {
  %above = icmp sgt i32 %a, %b
  %r = select i1 %above, i32 %c, i32 5
  ret i32 %r
}
