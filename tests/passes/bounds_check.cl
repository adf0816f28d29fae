// A 32-bit index behind a bounds check is contiguous: whole in most packets, masked in the last.
// RUN CHECK --width=16
// CHECK: {{ }}load <16 x float>
// CHECK: store <16 x float>
// CHECK: call <8 x float> @llvm.masked.load
// CHECK-NOT: masked.gather
// RUN AVX512 --cpu=avx512 --asm
// AVX512: vmul{{.*}}zmm
// AVX512-NOT: gather
// RUN SSE --cpu=sse4.2 --asm
// SSE-NOT: ymm
// SSE: mulps
// SSE-NOT: ymm
kernel void scale(global float* a, int n) {
  int i = get_global_id(0);
  if (i < n) a[i] *= 3;
}
// vpmaddwd reads its whole operand whatever the mask, so a masked load must not be folded into it.
// RUN FOLDED --kernel=before --cpu=avx512 --width=4x4 --global=16,3 --local=16,3 --asm
// FOLDED-NOT: vpmaddwd {{.*\(.*[{]%k}}
// FOLDED: vpmaddwd
// FOLDED-NOT: vpmaddwd {{.*\(.*[{]%k}}
kernel void before(global uint* out, global const uint* in) {
  int i = get_global_id(0);
  short previous = i >= 1 ? in[i - 1] : 3544707947u;
  out[i] = previous * 3u;
}
