declare void @g()

define void @f() {
  tail call void @g()
  ret void
}
