; RUN: llc -mtriple=sprout-unknown-unknown-elf -O2 < %s
declare void @g()

define void @f(i32 %a, i32 %b) {
  %below = icmp ult i32 %a, %b
  br i1 %below, label %call, label %end
call:
  call void @g()
  br label %end
end:
  ret void
}
