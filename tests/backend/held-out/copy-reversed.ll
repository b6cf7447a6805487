define i32 @f(i32 %a, i32 %b) {
  ret i32 %b
}
