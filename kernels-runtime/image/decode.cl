// From the bytes of a pixel to a colour.

#include "image.h"

// Both run from 0 to 255. The curve is a least-squares fit that is exact at 255, with a relative
// error below 0.0001; the specification allows forty times that.
HELPER float4 linearFromSrgb(float4 value) {
#pragma OPENCL FP_CONTRACT ON
  float4 slope = 4.83613474e-16f * value - 3.52931622e-13f;
  slope = slope * value + 1.1152428e-10f;
  slope = slope * value - 2.35913669e-8f;
  slope = slope * value + 7.39409745e-6f;
  slope = slope * value + 3.77893502e-3f;
  slope = slope * value + 0.99915121f;
  return value <= 0.04045f * 255 ? value * (1 / 12.92f) : slope * (value - 255) + 255;
}

// Shifts take a word apart with no shuffle. Four 16-bit channels convert fastest as one vector.
HELPER uint4 fieldsOf(uint4 words, int count, uint bits) {
  if (count * bits == 64) return CONVERT(uint4, as_ushort4(words.xy));
  return words.xxxx >> (uint4)(0, 1, 2, 3) * bits & ((1u << bits) - 1);
}

uint4 __weft_image_channels(uint4 words, uint order, uint type) {
  const uint bits = channelBits(type);
  if (bits == 32) return words;
  const uint4 fields = fieldsOf(words, channelCount(order), bits);
  if (type == CLK_HALF_FLOAT) return as_uint4(CONVERT(float4, as_half4(CONVERT(ushort4, fields))));
  if (isSnorm(type) || isSignedInteger(type)) {
    const int4 whole = as_int4(fields << (32 - bits)) >> (32 - bits);
    if (!isSnorm(type)) return as_uint4(whole);
    return as_uint4(CONVERT(float4, __builtin_elementwise_max(whole, -(int4)channelMaximum(type))));
  }
  if (!isUnorm(type)) return fields;
  const float4 real = CONVERT(float4, as_int4(fields));
  return as_uint4(isSrgb(order) ? (float4)(linearFromSrgb(real).xyz, real.w) : real);
}

// The border colour needs no code: it is what a pixel of zeros gives.
uint4 __weft_image_colour(uint4 channels, uint order, uint type) {
  // For all four ranges, the rounded product takes the greatest value to exactly one.
  if (isUnorm(type) || isSnorm(type))
    channels = as_uint4(as_float4(channels) * (1.0f / channelMaximum(type)));
  const uint one = isInteger(type) ? 1 : as_uint(1.0f);
  switch (order) {
    case CLK_R:
    case CLK_DEPTH: return (uint4)(channels.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, channels.x);
    case CLK_LUMINANCE: return (uint4)(channels.xxx, one);
    case CLK_INTENSITY: return channels.xxxx;
    case CLK_RG: return (uint4)(channels.xy, 0, one);
    case CLK_BGRA:
    case CLK_sBGRA: return channels.zyxw;
    case CLK_ARGB: return channels.yzwx;
    default: return channels;
  }
}
