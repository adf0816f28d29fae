// The lanes' copies of a private array are interleaved, so a uniform index is contiguous.
// RUN CHECK --width=8
// CHECK-NOT: masked.gather
// CHECK: {{ }}load <8 x float>, ptr addrspace(5)
// CHECK-NOT: masked.gather
kernel void delay(global float* a, int n) {
  float history[300];
  for (int i = 0; i < n; i++) history[i] = a[get_global_id(0)] + i;
  for (int i = 0; i < n; i++) a[get_global_id(0)] *= history[n - 1 - i];
}
