// A work-group's values are folded by whole vectors and once for the group, not in each packet.
// RUN CHECK --local=128 --options=-cl-std=CL3.0 --until=lower-group-folds
// CHECK: store float
// CHECK-NEXT: call void @__weft_barrier.then(ptr @reduce.float.add)
// CHECK-NOT: {{__weft_barrier.*\(ptr @|__weft_sub_group}}
// CHECK: define internal void @reduce.float.add
// CHECK: fadd <32 x float>
kernel void share(global float* a) {
  float x = a[get_global_id(0)];
  a[get_global_id(0)] = x * work_group_reduce_add(x);
}

// A maximum tests for NaNs only if it comes out infinite.
// RUN MAX --kernel=top --local=128 --options=-cl-std=CL3.0 --until=lower-group-folds
// MAX: define internal void @reduce.float.max
// MAX-NOT: fcmp uno
// MAX: fcmp oeq float
// MAX: fcmp uno
kernel void top(global float* a) { a[get_global_id(0)] = work_group_reduce_max(a[get_global_id(0)]); }
