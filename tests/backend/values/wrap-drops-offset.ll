; RUN: llc -mtriple=sprout-unknown-unknown-elf -O2 < %s
@g = global [4 x i32] zeroinitializer

define i32 @f() {
  %r = load i32, ptr getelementptr (i8, ptr @g, i32 8)
  ret i32 %r
}
