// Image reads: addressing and filtering. No coordinate, not even NaN, reads outside the image.

#include "image.h"

HELPER uint addressing(uint sampler) { return sampler & 0xe; }

HELPER uint4 colourOf(uint4 words, uint order, uint type) {
  return __weft_image_colour(__weft_image_channels(words, order, type), order, type);
}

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
  return colourOf(isInside ? wordsAt(IMAGE, x, y, z) : 0, order, type);
}

// A place along one axis. Even for the border, the index is that of a pixel, so no load is masked.
typedef struct {
  int index;
  bool isInside;
} Tap;

HELPER float inPixels(float coordinate, float size, uint sampler) {
  if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return coordinate;
  if (addressing(sampler) == CLK_ADDRESS_REPEAT)
    coordinate -= __builtin_floorf(coordinate);
  else if (addressing(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
    coordinate = __builtin_fabsf(coordinate - 2 * __builtin_rintf(0.5f * coordinate));
  return coordinate * size;
}

HELPER int layerAt(float coordinate, float count) {
  return limit(__builtin_rintf(coordinate), 0.0f, count - 1);
}

HELPER Tap nearestTap(bool isDimension, float coordinate, float size, uint sampler) {
  if (!isDimension) return (Tap){layerAt(coordinate, size), true};
  float at = inPixels(coordinate, size, sampler);
  if (addressing(sampler) == CLK_ADDRESS_REPEAT && at >= size) at = 0;
  return (Tap){limit(at, 0.0f, size - 1),
               addressing(sampler) != CLK_ADDRESS_CLAMP || (at >= 0 && at < size)};
}

UNEXPANDED uint4 sampleNearest(IMAGE_PARAMETERS, uint sampler, float s, float t, float r) {
  const Tap x = nearestTap(true, s, width, sampler);
  const Tap y = nearestTap(dimensions > 1, t, height, sampler);
  const Tap z = nearestTap(dimensions > 2, r, depth, sampler);
  const uint4 words = wordsAt(IMAGE, x.index, y.index, z.index);
  return colourOf(x.isInside && y.isInside && z.isInside ? words : 0, order, type);
}

// The two places that linear filtering blends along one axis, and the weight of the second.
typedef struct {
  Tap first, second;
  float weight;
} Taps;

HELPER Taps linearTaps(bool isDimension, float coordinate, int size, uint sampler) {
  if (!isDimension) return (Taps){.first = {layerAt(coordinate, size), true}};
  const bool hasBorder = addressing(sampler) == CLK_ADDRESS_CLAMP;
  const bool repeats = addressing(sampler) == CLK_ADDRESS_REPEAT;
  const float highest = hasBorder ? size : size - (repeats ? 0.5f : 1.0f);
  const float at = limit(inPixels(coordinate, size, sampler) - 0.5f, -1.0f, highest);
  const float whole = __builtin_floorf(at);
  const int first = whole, second = first + 1, last = size - 1;
  Taps taps = {{__builtin_elementwise_max(first, 0), true},
               {__builtin_elementwise_min(second, last), true},
               at - whole};
  if (repeats) {
    taps.first.index = first < 0 ? last : first;
    taps.second.index = second > last ? 0 : second;
  } else if (hasBorder) {
    taps.first = (Tap){limit(first, 0, last), isWithin(first, size)};
    taps.second.isInside = second <= last;
  }
  return taps;
}

// Of a window of two or four pixels, the one at `place`.
HELPER uint4 pixelOfWindow(uint4 window, int place, int bytes) {
  if (bytes == 8) return (uint4)(place == 0 ? window.xy : window.zw, 0, 0);
  if (bytes == 4) return (uint4)(place == 0 ? window.x : window.y, 0, 0, 0);
  return (uint4)(window.x >> place * bytes * 8, 0, 0, 0);
}

// A scattered load costs much the same at any size, so one of at least a word brings both pixels.
UNEXPANDED float4 blendPair(IMAGE_PARAMETERS, bool repeats, int first, bool isFirstInside,
                            int second, bool isSecondInside, float weight, int y, int z) {
  const int bytes = pixelBytes(order, type);
  uint4 left, right;
  if (isOrdinary && bytes < 16) {
    const int count = bytes == 1 ? 4 : 2;
    const int start = __builtin_elementwise_min(first, width - count);
    const uint4 window = loadWords(pixelAddress(IMAGE, start, y, z), count * bytes);
    left = pixelOfWindow(window, first - start, bytes);
    right = pixelOfWindow(window, second - start, bytes);
    if (repeats && second == 0) right = wordsAt(IMAGE, 0, y, z);
  } else {
    left = wordsAt(IMAGE, first, y, z);
    right = wordsAt(IMAGE, second, y, z);
  }
  return blend(as_float4(__weft_image_channels(isFirstInside ? left : 0, order, type)),
               as_float4(__weft_image_channels(isSecondInside ? right : 0, order, type)), weight);
}

HELPER float4 blendInRow(IMAGE_PARAMETERS, uint sampler, Taps x, Tap y, Tap z) {
  const bool isInside = y.isInside && z.isInside;
  return blendPair(IMAGE, addressing(sampler) == CLK_ADDRESS_REPEAT, x.first.index,
                   x.first.isInside && isInside, x.second.index, x.second.isInside && isInside,
                   x.weight, y.index, z.index);
}

HELPER float4 blendInSlice(IMAGE_PARAMETERS, uint sampler, Taps x, Taps y, Tap z) {
  const float4 first = blendInRow(IMAGE, sampler, x, y.first, z);
  if (dimensions == 1) return first;
  return blend(first, blendInRow(IMAGE, sampler, x, y.second, z), y.weight);
}

UNEXPANDED uint4 sampleLinear(IMAGE_PARAMETERS, uint sampler, float s, float t, float r) {
  const Taps x = linearTaps(true, s, width, sampler);
  const Taps y = linearTaps(dimensions > 1, t, height, sampler);
  const Taps z = linearTaps(dimensions > 2, r, depth, sampler);
  float4 channels = blendInSlice(IMAGE, sampler, x, y, z.first);
  if (dimensions == 3)
    channels = blend(channels, blendInSlice(IMAGE, sampler, x, y, z.second), z.weight);
  return __weft_image_colour(as_uint4(channels), order, type);
}

uint4 __weft_image_sample(IMAGE_PARAMETERS, uint sampler, float s, float t, float r) {
  if (sampler & CLK_FILTER_LINEAR) return sampleLinear(IMAGE, sampler, s, t, r);
  return sampleNearest(IMAGE, sampler, s, t, r);
}
