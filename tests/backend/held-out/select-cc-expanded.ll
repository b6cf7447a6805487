define i32 @f(i32 %a, i32 %b, i32 %c) {
  %less = icmp slt i32 %a, %b
  %r = select i1 %less, i32 %b, i32 %c
  ret i32 %r
}
