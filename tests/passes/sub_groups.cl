// A sub-group's shuffles stay in registers.
// RUN CHECK --local=64 --options=-cl-std=CL3.0 --asm
// CHECK: packet: 1x16
// CHECK-NOT: vpinsrd
// CHECK: vperm{{d|ps}}
// CHECK-NOT: vpinsrd
// They use the registers of the level that is compiled for, whatever the host has.
// RUN SSE --local=64 --options=-cl-std=CL3.0 --cpu=sse4.2 --until=vectorize
// SSE: call <16 x i8> @llvm.x86.ssse3.pshuf.b.128
// RUN AVX2 --local=64 --options=-cl-std=CL3.0 --cpu=avx2 --until=vectorize
// AVX2: call <8 x i32> @llvm.x86.avx2.permd
// RUN AVX512 --local=64 --options=-cl-std=CL3.0 --cpu=avx512 --until=vectorize
// AVX512: call <16 x i32> @llvm.x86.avx512.permvar.si.512
kernel void pass_round(global int* a, int n) {
  int value = a[get_global_id(0)];
  for (int i = 0; i < n; i++) value += sub_group_shuffle(value, (get_sub_group_local_id() + n) % 16);
  a[get_global_id(0)] = value;
}
