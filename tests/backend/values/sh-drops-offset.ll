; RUN: llc -mtriple=sprout-unknown-unknown-elf -O2 < %s
define void @f(ptr %p, i16 %a) {
  %q = getelementptr i8, ptr %p, i32 6
  store i16 %a, ptr %q
  ret void
}
