; RUN: llc -mtriple=x86_64-unknown-linux-gnu -mattr=+avx2 < %s
; Functions with rules that a careless edit would break.

%pair = type { i32, [2 x float] }

@table = internal constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]
@counter = global i64 0

declare <4 x float> @llvm.x86.sse41.round.ps(<4 x float>, i32)
declare <4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32>, ptr, <4 x i32>, <4 x i32>, i8)
declare i32 @work(i32 signext, ptr)
declare i32 @report(ptr, ...)
declare swiftcc void @may_fail(ptr swifterror)
declare void @onward(ptr, i64)
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)

define <4 x float> @target_intrinsics(<4 x float> %v, <4 x i32> %at, ptr %base) {
  %got = call <4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32> zeroinitializer, ptr %base, <4 x i32> %at, <4 x i32> %at, i8 4)
  %real = sitofp <4 x i32> %got to <4 x float>
  %sum = fadd <4 x float> %real, %v
  %turned = shufflevector <4 x float> %sum, <4 x float> %v, <4 x i32> <i32 1, i32 2, i32 7, i32 poison>
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %turned, i32 9)
  ret <4 x float> %r
}

define signext i16 @loop(ptr readonly %items, i32 %count) #0 {
  %slot = alloca %pair, align 4
  br label %1
1:
  %i = phi i32 [ 0, %0 ], [ %next, %3 ], [ %next, %3 ]
  %at = getelementptr inbounds %pair, ptr %items, i32 %i, i32 0
  %2 = load i32, ptr %at, align 4, !range !0
  store i32 %2, ptr %slot, align 4
  br label %3
3:
  %next = add nuw nsw i32 %i, 1
  %tied = call i32 asm "rol $2, $0", "=r,0,i"(i32 %next, i32 3)
  switch i32 %tied, label %done [ i32 1, label %1
                                  i32 7, label %1 ]
done:
  %most = call i32 @llvm.umax.i32(i32 %2, i32 %count)
  %low = trunc i32 %most to i16
  ret i16 %low
}

define i32 @atomics(ptr %cell, i32 %x) {
  %old = atomicrmw add ptr %cell, i32 %x seq_cst, align 4
  %both = cmpxchg ptr %cell, i32 %old, i32 5 acq_rel monotonic, align 4
  %seen = extractvalue { i32, i1 } %both, 0
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %seen, i32 %x)
  %over = extractvalue { i32, i1 } %sum, 1
  %known = load i32, ptr @table, align 4
  %r = select i1 %over, i32 %known, i32 %seen
  store atomic i64 1, ptr @counter release, align 8
  ret i32 %r
}

define i32 @unwinds(i32 returned %x, ptr %p) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @work(i32 signext %x, ptr %p) to label %fine unwind label %pad
fine:
  %less = icmp slt i32 %r, 0
  %said = tail call i32 (ptr, ...) @report(ptr %p, i1 %less, double 1.0)
  ret i32 %x
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

define void @funclets(i32 %x, ptr %p) personality ptr @__CxxFrameHandler3 {
  %r = invoke i32 @work(i32 signext %x, ptr %p) to label %fine unwind label %dispatch
dispatch:
  %way = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %way [ptr null, i32 64, ptr null]
  %s = call i32 @work(i32 signext %x, ptr %p) [ "funclet"(token %pad) ]
  catchret from %pad to label %fine
fine:
  ret void
}

define swiftcc i64 @error_slot(i64 %x) {
  %error = alloca swifterror ptr
  store ptr null, ptr %error
  call swiftcc void @may_fail(ptr swifterror %error)
  %first = load ptr, ptr %error
  %again = load ptr, ptr %error
  %r = udiv i64 %x, 3
  ret i64 %r
}

define void @forwards(ptr %p, i64 %n) {
  %twice = shl i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 24, i1 false)
  musttail call void @onward(ptr %p, i64 %twice)
  ret void
}

define double @strict(double %x, i64 %bits) strictfp {
  %r = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %s = call i32 @work(i32 signext 1, ptr null) strictfp
  ret double %r
}

attributes #0 = { nounwind memory(argmem: read) }

!0 = !{i32 0, i32 100}
