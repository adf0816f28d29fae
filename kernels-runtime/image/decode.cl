// From the bytes of a pixel to a colour.

#include "image.h"

HELPER uint4 loadWords(global uchar* pixels, long index, int bits) {
  if (bits == 8) return (uint4)(pixels[index], 0, 0, 0);
  if (bits == 16) return (uint4)(((global Pixel2*)pixels)[index], 0, 0, 0);
  if (bits == 32) return (uint4)(((global Pixel4*)pixels)[index], 0, 0, 0);
  if (bits == 64) return (uint4)(((global Pixel8*)pixels)[index], 0, 0);
  return ((global Pixel16*)pixels)[index];
}

HELPER float linearFromSrgb(float value) {
  const float curve = powr((value + 0.055f * 255) * (1 / (1.055f * 255)), 2.4f);
  return value <= 0.04045f * 255 ? value * (1 / 12.92f) : __builtin_fminf(curve * 255, 255);
}

HELPER uint unpack(uint4 words, int channel, uint order, uint type) {
  const int bits = channelBits(type);
  if (bits == 32) return words[channel];
  const uint word = bits == 16 ? words[channel / 2] : words.x;
  const int shift = channel * bits % 32;
  if (type == CLK_HALF_FLOAT) return as_uint((float)as_half((ushort)(word >> shift)));
  if (isSnorm(type) || isSignedInteger(type)) {
    const int value = (int)(word << (32 - bits - shift)) >> (32 - bits);
    if (!isSnorm(type)) return value;
    return as_uint((float)__builtin_elementwise_max(value, -channelMaximum(type)));
  }
  const int value = (word >> shift) & channelMaximum(type);
  if (!isUnorm(type)) return value;
  return as_uint(isSrgb(order) && channel < 3 ? linearFromSrgb((float)value) : (float)value);
}

uint4 __weft_image_channels(IMAGE_PARAMETERS, int x, int y, int z, int isInside) {
  uint4 words = 0;
  if (isInside)
    words = loadWords(pixels, pixelIndex(IMAGE, x, y, z), channelCount(order) * channelBits(type));
  return (uint4)(unpack(words, 0, order, type), unpack(words, 1, order, type),
                 unpack(words, 2, order, type), unpack(words, 3, order, type));
}

// For all four ranges, the rounded product takes the greatest value to exactly one.
HELPER uint scaled(uint channel, uint type) {
  if (!isUnorm(type) && !isSnorm(type)) return channel;
  return as_uint(as_float(channel) * (1.0f / channelMaximum(type)));
}

// The border colour needs no code: it is what a pixel of zeros gives.
uint4 __weft_image_colour(uint4 channels, uint order, uint type) {
  const uint a = scaled(channels.x, type), b = scaled(channels.y, type);
  const uint c = scaled(channels.z, type), d = scaled(channels.w, type);
  const bool isInteger = type >= CLK_SIGNED_INT8 && type <= CLK_UNSIGNED_INT32;
  const uint one = isInteger ? 1 : as_uint(1.0f);
  switch (order) {
    case CLK_R:
    case CLK_DEPTH: return (uint4)(a, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, a);
    case CLK_LUMINANCE: return (uint4)(a, a, a, one);
    case CLK_INTENSITY: return (uint4)(a, a, a, a);
    case CLK_RG: return (uint4)(a, b, 0, one);
    case CLK_BGRA:
    case CLK_sBGRA: return (uint4)(c, b, a, d);
    case CLK_ARGB: return (uint4)(b, c, d, a);
    default: return (uint4)(a, b, c, d);
  }
}
