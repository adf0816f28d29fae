// A sub-group's shuffles stay in registers.
// RUN CHECK --local=64 --options=-cl-std=CL3.0 --asm
// CHECK: packet: 1x16
// CHECK-NOT: vpinsrd
// CHECK: vperm{{d|ps}}
// CHECK-NOT: vpinsrd
kernel void pass_round(global int* a, int n) {
  int value = a[get_global_id(0)];
  for (int i = 0; i < n; i++) value += sub_group_shuffle(value, (get_sub_group_local_id() + n) % 16);
  a[get_global_id(0)] = value;
}
