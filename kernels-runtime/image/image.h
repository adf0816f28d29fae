// What the image functions share. lower_images.cpp turns every image built-in into a call of one of
// them, with a constant for whatever it knows. Their many branches are on those constants, and fold
// away as they are inlined; a struct would hide the constants in memory.
#pragma once

// Pitches count pixels. The layers of an array lie along the axis after the last dimension, and
// any further axis has size 1 and coordinate 0.
#define IMAGE_PARAMETERS                                                                  \
  global uchar *pixels, long rowPitch, long slicePitch, int width, int height, int depth, \
      int dimensions, uint order, uint type, int isLarge
#define IMAGE pixels, rowPitch, slicePitch, width, height, depth, dimensions, order, type, isLarge

// A colour is a uint4 that holds the bits of floats, ints or uints, as the channel type has it.

// The channels of a pixel in the order of memory, or zeros if it is not `isInside`. Normalised
// ones are floats that still have their integer range, so that filtering scales only once.
uint4 __weft_image_channels(IMAGE_PARAMETERS, int x, int y, int z, int isInside);
uint4 __weft_image_colour(uint4 channels, uint order, uint type);

// The application's own memory may be aligned to less than a pixel.
typedef ushort __attribute__((aligned(1))) Pixel2;
typedef uint __attribute__((aligned(1))) Pixel4;
typedef uint2 __attribute__((aligned(1))) Pixel8;
typedef uint4 __attribute__((aligned(1))) Pixel16;

HELPER int channelCount(uint order) {
  if (order == CLK_RG) return 2;
  const bool isSingle = order == CLK_R || order == CLK_A || order == CLK_DEPTH ||
                        order == CLK_INTENSITY || order == CLK_LUMINANCE;
  return isSingle ? 1 : 4;
}

HELPER int channelBits(uint type) {
  if (type == CLK_FLOAT || type == CLK_SIGNED_INT32 || type == CLK_UNSIGNED_INT32) return 32;
  const bool isByte = type == CLK_UNORM_INT8 || type == CLK_SNORM_INT8 || type == CLK_SIGNED_INT8 ||
                      type == CLK_UNSIGNED_INT8;
  return isByte ? 8 : 16;
}

HELPER bool isUnorm(uint type) { return type == CLK_UNORM_INT8 || type == CLK_UNORM_INT16; }
HELPER bool isSnorm(uint type) { return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16; }
HELPER bool isSignedInteger(uint type) {
  return type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32;
}
HELPER bool isSrgb(uint order) { return order == CLK_sRGBA || order == CLK_sBGRA; }

// The greatest value of a channel of fewer than 32 bits.
HELPER int channelMaximum(uint type) {
  return (1u << (channelBits(type) - (isSnorm(type) || isSignedInteger(type)))) - 1;
}

// A gather takes twice as many 32-bit indices as 64-bit ones.
HELPER long pixelIndex(IMAGE_PARAMETERS, int x, int y, int z) {
  if (isLarge) return z * slicePitch + y * rowPitch + x;
  return z * (int)slicePitch + y * (int)rowPitch + x;
}

HELPER bool isWithin(int coordinate, int size) { return (uint)coordinate < (uint)size; }
HELPER bool isInImage(IMAGE_PARAMETERS, int x, int y, int z) {
  return isWithin(x, width) && isWithin(y, height) && isWithin(z, depth);
}

HELPER int limit(int value, int low, int high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(value, low), high);
}

// NaN gives `low`. Each line is one x86 instruction, which fmax and fmin are not.
HELPER float limit(float value, float low, float high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}
