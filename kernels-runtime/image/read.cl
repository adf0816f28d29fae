// Image reads: addressing and filtering. No coordinate, not even NaN, reads outside the image.

#include "image.h"

HELPER uint addressing(uint sampler) { return sampler & 0xe; }

// Without a sampler, as with CLK_ADDRESS_NONE, a test keeps neighbouring lanes' pixels contiguous.
uint4 __weft_image_read(IMAGE_PARAMETERS, uint sampler, int x, int y, int z) {
  const bool clamps = addressing(sampler) == CLK_ADDRESS_CLAMP_TO_EDGE;
  bool isInside = true;
#define ADDRESS(axis, coordinate, size)          \
  if (clamps || axis >= dimensions)              \
    coordinate = limit(coordinate, 0, size - 1); \
  else                                           \
    isInside &= isWithin(coordinate, size);
  ADDRESS(0, x, width)
  ADDRESS(1, y, height)
  ADDRESS(2, z, depth)
  return __weft_image_colour(__weft_image_channels(IMAGE, x, y, z, isInside), order, type);
}

// The pixels that a coordinate selects along one axis, and their weights.
typedef struct {
  int index[2];
  float weight[2];
} Taps;

HELPER Taps oneTap(int index) { return (Taps){{index, index}, {1, 0}}; }

HELPER float inPixels(float coordinate, float size, uint sampler) {
  if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return coordinate;
  if (addressing(sampler) == CLK_ADDRESS_REPEAT)
    coordinate -= __builtin_floorf(coordinate);
  else if (addressing(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
    coordinate = __builtin_fabsf(coordinate - 2 * __builtin_rintf(0.5f * coordinate));
  return coordinate * size;
}

HELPER Taps nearestTap(float at, float size, uint mode) {
  if (mode == CLK_ADDRESS_CLAMP) return oneTap((int)__builtin_floorf(limit(at, -1.0f, size)));
  if (mode == CLK_ADDRESS_REPEAT && at >= size) at = 0;
  return oneTap((int)limit(at, 0.0f, size - 1));
}

HELPER Taps linearTaps(float at, int size, uint mode) {
  const bool passesEdge = mode == CLK_ADDRESS_CLAMP || mode == CLK_ADDRESS_REPEAT;
  const float low = passesEdge ? -1 : 0, high = mode == CLK_ADDRESS_CLAMP ? size : size - 0.5f;
  at = limit(at - 0.5f, low, high);
  const float whole = __builtin_floorf(at), fraction = at - whole;
  int first = (int)whole, second = first + 1;
  if (mode == CLK_ADDRESS_REPEAT) {
    if (first < 0) first = size - 1;
    if (second >= size) second = 0;
  } else if (mode != CLK_ADDRESS_CLAMP) {
    second = __builtin_elementwise_min(second, size - 1);
  }
  return (Taps){{first, second}, {1 - fraction, fraction}};
}

HELPER Taps tapsAlong(bool isDimension, float coordinate, int size, uint sampler) {
  if (!isDimension) return oneTap((int)limit(__builtin_rintf(coordinate), 0.0f, size - 1.0f));
  const float at = inPixels(coordinate, size, sampler);
  if (sampler & CLK_FILTER_LINEAR) return linearTaps(at, size, addressing(sampler));
  return nearestTap(at, size, addressing(sampler));
}

HELPER uint4 channelsAt(IMAGE_PARAMETERS, uint sampler, int x, int y, int z) {
  const bool isInside = addressing(sampler) != CLK_ADDRESS_CLAMP || isInImage(IMAGE, x, y, z);
  return __weft_image_channels(IMAGE, x, y, z, isInside);
}

uint4 __weft_image_sample(IMAGE_PARAMETERS, uint sampler, float s, float t, float r) {
#pragma OPENCL FP_CONTRACT ON
  const Taps x = tapsAlong(true, s, width, sampler);
  const Taps y = tapsAlong(dimensions > 1, t, height, sampler);
  const Taps z = tapsAlong(dimensions > 2, r, depth, sampler);
  uint4 channels = channelsAt(IMAGE, sampler, x.index[0], y.index[0], z.index[0]);
  if (sampler & CLK_FILTER_LINEAR) {
    float4 sum = x.weight[0] * y.weight[0] * z.weight[0] * as_float4(channels);
#pragma unroll
    for (int corner = 1; corner < 8; corner++) {
      const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
      if (corner < 1 << dimensions)
        sum += x.weight[i] * y.weight[j] * z.weight[k] *
               as_float4(channelsAt(IMAGE, sampler, x.index[i], y.index[j], z.index[k]));
    }
    channels = as_uint4(sum);
  }
  return __weft_image_colour(channels, order, type);
}
