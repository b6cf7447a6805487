define i32 @f(ptr %p) {
  %half = load i16, ptr %p
  %r = sext i16 %half to i32
  ret i32 %r
}
