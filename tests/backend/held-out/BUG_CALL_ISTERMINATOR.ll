declare void @g()

define i32 @f() {
  call void @g()
  ret i32 1
}
