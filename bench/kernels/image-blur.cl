// Unfiltered reads of a float image's neighbours.
// global: 768 512
// local: 16 16
// arg: out float 1572864
// arg: image float 768 512 0 1
// tolerance: 1e-5
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void run(global float4* out, read_only image2d_t in) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0.0f;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) sum += read_imagef(in, nearest, (int2)(x + dx, y + dy));
  out[y * get_image_width(in) + x] = sum * (1.0f / 9);
}
