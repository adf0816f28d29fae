// Reads and writes at a level of detail. Each finds its level, and treats that as a whole image.

#include "image.h"

// These match src/support/image_abi.h.
typedef struct {
  int count;
  long start[];
} MipLevels;
#define MIP_FILTER_LINEAR 0x40
#define LOD_STEPS 4096.0f

HELPER int sideAt(int level, int side, bool isDimension) {
  return isDimension ? __builtin_elementwise_max(side >> level, 1) : side;
}

// Makes the image's parameters those of one level. A level may be narrower than an ordinary image
// must be, but then the loads that start too far left still end up in the level before it.
#define ENTER_LEVEL(level)                                  \
  pixels += levels->start[level] * pixelBytes(order, type); \
  width = sideAt(level, width, true);                       \
  height = sideAt(level, height, dimensions > 1);           \
  depth = sideAt(level, depth, dimensions > 2);             \
  rowPitch = level == 0 ? rowPitch : width;                 \
  slicePitch = level == 0 ? slicePitch : width * height

HELPER float limitLod(float lod, constant MipLevels* levels, uint lodLimits) {
  lod = limit(lod, (lodLimits & 0xffff) / LOD_STEPS, (~lodLimits >> 16) / LOD_STEPS);
  return limit(lod, 0.0f, levels->count - 1.0f);
}

// As in OpenGL, a tie goes to the larger image.
HELPER int nearestLevel(float lod) { return __builtin_ceilf(lod - 0.5f); }

// The gradients say how far the coordinate moves from one pixel of the output to the next.
float __weft_image_gradient_lod(IMAGE_PARAMETERS, uint sampler, float4 alongX, float4 alongY) {
  if (sampler & CLK_NORMALIZED_COORDS_TRUE) {
    const float4 size = (float4)(width, height, depth, 0);
    alongX *= size;
    alongY *= size;
  }
  const float4 x = alongX * alongX, y = alongY * alongY;
  return 0.5f * log2(fmax(x.x + x.y + x.z, y.x + y.y + y.z));
}

uint4 __weft_image_read_level(IMAGE_PARAMETERS, uint sampler, int x, int y, int z,
                              constant MipLevels* levels, uint lodLimits, float lod) {
  const int level = nearestLevel(limitLod(lod, levels, lodLimits));
  ENTER_LEVEL(level);
  return __weft_image_read(IMAGE, sampler, x, y, z);
}

UNEXPANDED uint4 sampleOneLevel(IMAGE_PARAMETERS, uint sampler, float s, float t, float r,
                                constant MipLevels* levels, int level) {
  ENTER_LEVEL(level);
  return __weft_image_sample(IMAGE, sampler, s, t, r);
}

uint4 __weft_image_sample_level(IMAGE_PARAMETERS, uint sampler, float s, float t, float r,
                                constant MipLevels* levels, uint lodLimits, float lod) {
  lod = limitLod(lod, levels, lodLimits);
  const bool blends = (sampler & MIP_FILTER_LINEAR) && !isInteger(type);
  const int level = blends ? (int)lod : nearestLevel(lod);
  const uint4 first = sampleOneLevel(IMAGE, sampler, s, t, r, levels, level);
  if (!blends || lod == level) return first;
  const uint4 second = sampleOneLevel(IMAGE, sampler, s, t, r, levels, level + 1);
  return as_uint4(blend(as_float4(first), as_float4(second), lod - level));
}

// A write to a level that is not there is dropped, like any other outside the image.
void __weft_image_write_level(IMAGE_PARAMETERS, int x, int y, int z, uint4 colour,
                              constant MipLevels* levels, int level) {
  if (!isWithin(level, levels->count)) return;
  ENTER_LEVEL(level);
  __weft_image_write(IMAGE, x, y, z, colour);
}
