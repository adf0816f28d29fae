; A mask that lives round a loop is kept in words.
; RUN CHECK --passes=lower-masks
; CHECK: phi <8 x i32>
; CHECK-NOT: phi <8 x i1>
define <8 x float> @shrink(<8 x float> %x, <8 x i1> %start) {
entry:
  br label %loop
loop:
  %value = phi <8 x float> [ %x, %entry ], [ %next, %loop ]
  %active = phi <8 x i1> [ %start, %entry ], [ %still, %loop ]
  %half = fmul <8 x float> %value, splat (float 0.5)
  %next = select <8 x i1> %active, <8 x float> %half, <8 x float> %value
  %large = fcmp ogt <8 x float> %next, splat (float 1.0)
  %still = and <8 x i1> %active, %large
  %bits = bitcast <8 x i1> %still to i8
  %any = icmp ne i8 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret <8 x float> %next
}
