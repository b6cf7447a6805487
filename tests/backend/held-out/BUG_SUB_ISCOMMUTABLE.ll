define i32 @f(i32 %a, i32 %b) {
  %x = sub i32 %a, %b
  %y = sub i32 %b, %a
  %r = mul i32 %x, %y
  ret i32 %r
}
