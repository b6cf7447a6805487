define void @f(i32 %a) {
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i32 1
  store volatile i32 %a, ptr %second
  ret void
}
