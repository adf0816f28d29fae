// Image writes: from a colour to the bytes of a pixel.

#include "image.h"

HELPER uint4 inMemoryOrder(uint4 colour, uint order) {
  if (order == CLK_A || order == CLK_ARGB) return colour.wxyz;
  return order == CLK_BGRA || order == CLK_sBGRA ? colour.zyxw : colour;
}

// The curve is a least-squares fit, within 0.01 of an 8-bit step; the specification allows 0.1.
HELPER float4 srgbFromLinear(float4 value) {
#pragma OPENCL FP_CONTRACT ON
  value = limit(value, 0.0f, 1.0f);
  const float4 root = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(value));
  float4 curve = 0.0788557997f * root - 0.32937187f;
  curve = curve * root + 1.117347f;
  curve = curve * root + 0.198040777f;
  curve = curve * root - 0.0648437802f;
  return value < 0.0031308f ? 12.92f * value : curve;
}

HELPER uint4 rounded(float4 value) {
  return as_uint4(CONVERT(int4, __builtin_elementwise_rint(value)));
}

// The channels' bits, for a type of fewer than 32.
HELPER uint4 narrow(uint4 channels, uint order, uint type) {
  const int maximum = channelMaximum(type);
  const uint mask = (1u << channelBits(type)) - 1;
  float4 real = as_float4(channels);
  if (type == CLK_HALF_FLOAT) return CONVERT(uint4, as_ushort4(CONVERT(half4, real)));
  if (isUnorm(type)) {
    if (isSrgb(order)) real.xyz = srgbFromLinear(real).xyz;
    return rounded(limit(real * (float)maximum, 0.0f, (float)maximum));
  }
  if (isSnorm(type)) {
    const float4 scaled = real == real ? real * (float)maximum : 0;
    return rounded(limit(scaled, (float)~maximum, (float)maximum)) & mask;
  }
  if (isSignedInteger(type)) return as_uint4(limit(as_int4(channels), ~maximum, maximum)) & mask;
  return __builtin_elementwise_min(channels, (uint4)maximum);
}

HELPER uint4 pack(uint4 channels, uint order, uint type) {
  if (channelBits(type) == 32) return channels;
  const uint4 bits = narrow(channels, order, type);
  if (pixelBytes(order, type) == 8) return (uint4)(as_uint2(CONVERT(ushort4, bits)), 0, 0);
  if (channelBits(type) == 16) return (uint4)(bits.x | bits.y << 16, 0, 0, 0);
  return (uint4)(bits.x | bits.y << 8 | bits.z << 16 | bits.w << 24, 0, 0, 0);
}

// A write outside the image is undefined, but programs made for GPUs count on its being dropped.
void __weft_image_write(IMAGE_PARAMETERS, int x, int y, int z, uint4 colour) {
  if (!isWithin(x, width) || !isWithin(y, height) || !isWithin(z, depth)) return;
  const uint4 words = pack(inMemoryOrder(colour, order), order, type);
  global uchar* address = pixelAddress(IMAGE, x, y, z);
  switch (pixelBytes(order, type)) {
    case 1: *address = words.x; break;
    case 2: *(global Bytes2*)address = words.x; break;
    case 4: *(global Bytes4*)address = words.x; break;
    case 8: *(global Bytes8*)address = words.xy; break;
    default: *(global Bytes16*)address = words;
  }
}
