// Image writes: from a colour to the bytes of a pixel.

#include "image.h"

HELPER uint4 inMemoryOrder(uint4 colour, uint order) {
  if (order == CLK_A || order == CLK_ARGB) return colour.wxyz;
  return order == CLK_BGRA || order == CLK_sBGRA ? colour.zyxw : colour;
}

HELPER float srgbFromLinear(float value) {
  value = limit(value, 0.0f, 1.0f);
  return value < 0.0031308f ? 12.92f * value : 1.055f * powr(value, 1 / 2.4f) - 0.055f;
}

// The channel's bits, for a type of fewer than 32.
HELPER uint narrow(uint4 channels, int channel, uint order, uint type) {
  const uint value = channels[channel];
  const int maximum = channelMaximum(type), mask = (1u << channelBits(type)) - 1;
  float real = as_float(value);
  if (type == CLK_HALF_FLOAT) return as_ushort((half)real);
  if (isUnorm(type)) {
    if (isSrgb(order) && channel < 3) real = srgbFromLinear(real);
    return (int)__builtin_rintf(limit(real * maximum, 0.0f, (float)maximum));
  }
  if (isSnorm(type)) {
    const float scaled = real == real ? real * maximum : 0;
    return (int)__builtin_rintf(limit(scaled, (float)~maximum, (float)maximum)) & mask;
  }
  if (isSignedInteger(type)) return limit((int)value, ~maximum, maximum) & mask;
  return __builtin_elementwise_min(value, (uint)maximum);
}

HELPER uint4 pack(uint4 channels, uint order, uint type) {
  if (channelBits(type) == 32) return channels;
  const uint a = narrow(channels, 0, order, type), b = narrow(channels, 1, order, type);
  const uint c = narrow(channels, 2, order, type), d = narrow(channels, 3, order, type);
  if (channelBits(type) == 16) return (uint4)(a | b << 16, c | d << 16, 0, 0);
  return (uint4)(a | b << 8 | c << 16 | d << 24, 0, 0, 0);
}

// A write outside the image is undefined, but programs made for GPUs count on its being dropped.
void __weft_image_write(IMAGE_PARAMETERS, int x, int y, int z, uint4 colour) {
  if (!isInImage(IMAGE, x, y, z)) return;
  const uint4 words = pack(inMemoryOrder(colour, order), order, type);
  const long index = pixelIndex(IMAGE, x, y, z);
  switch (channelCount(order) * channelBits(type)) {
    case 8: pixels[index] = words.x; break;
    case 16: ((global Pixel2*)pixels)[index] = words.x; break;
    case 32: ((global Pixel4*)pixels)[index] = words.x; break;
    case 64: ((global Pixel8*)pixels)[index] = words.xy; break;
    default: ((global Pixel16*)pixels)[index] = words;
  }
}
