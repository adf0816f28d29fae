// Filtered reads through a sampler.
// global: 1024 512
// arg: out float 2097152
// arg: image uchar 1024 512 0 256
// tolerance: 1e-2
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
kernel void run(global float4* out, read_only image2d_t in) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 at = (float2)(0.98f * x - 0.17f * y + 40.0f, 0.17f * x + 0.98f * y - 60.0f);
  out[y * 1024 + x] = read_imagef(in, smooth, at);
}
