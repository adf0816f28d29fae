// The image words are those of CL_R with CL_FLOAT, and of CL_RGBA with CL_UNORM_INT8 for PAIRS.

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// However many reads there are, each is specialised and contiguous.
// RUN MANY --kernel=many --width=8 --image-words=2427457758
// MANY-NOT: @__weft_image
// MANY-COUNT-16: load <8 x {{float|i32}}>
// MANY-NOT: @__weft_image
#define AT(k) read_imagef(in, nearest, (int2)(x + k, 0)).x
#define FOUR(k) AT(k) + AT(k + 1) + AT(k + 2) + AT(k + 3)
kernel void many(global float* out, image2d_t in) {
  int x = get_global_id(0);
  out[x] = FOUR(0) + FOUR(4) + FOUR(8) + FOUR(12);
}

// RUN REAL --kernel=real --width=8 --image-words=2427457758
// REAL: load <8 x {{float|i32}}>
kernel void real(global float* out, image2d_t in) {
  int x = get_global_id(0);
  out[x] = read_imagef(in, nearest, (float2)(x + 0.5f, 0.5f)).x;
}

// One load for each row brings both pixels.
// RUN PAIRS --kernel=pairs --until=simplify --image-words=2427785426
// PAIRS-COUNT-2: load {{<2 x i32>|i64}}, ptr addrspace(1)
// PAIRS-NOT: load {{.*}}, ptr addrspace(1)
kernel void pairs(global float4* out, image2d_t in, float2 step) {
  int x = get_global_id(0);
  out[x] = read_imagef(in, linear, x * step);
}

// Level 0, which every plain read of SPIR-V names, costs nothing unless the sampler may raise it.
// RUN FIRST --kernel=first --until=simplify --image-words=2427457758,21
// FIRST: define {{.*}}weft.kernel
// FIRST-NOT: ptr addrspace(2)
// RUN RAISED --kernel=first --until=simplify --image-words=2427457758,149
// RAISED: define {{.*}}weft.kernel
// RAISED: ptr addrspace(2)
kernel void first(global float* out, image2d_t in, sampler_t sampler) {
  int x = get_global_id(0);
  out[x] = read_imagef(in, sampler, (float2)(x / 64.0f, 0.5f), 0.0f).x;
}
