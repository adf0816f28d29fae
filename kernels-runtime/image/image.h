// What the image functions share. lower_images.cpp turns every image built-in into a call of one of
// them, with a constant for whatever it knows. Their many branches are on those constants, and fold
// away as they are inlined; a struct would hide the constants in memory.
#pragma once

// Pitches count pixels. The layers of an array lie along the axis after the last dimension, and
// any further axis has size 1 and coordinate 0. For `isOrdinary`, see src/support/image_abi.h.
#define IMAGE_PARAMETERS                                                                  \
  global uchar *pixels, long rowPitch, long slicePitch, int width, int height, int depth, \
      int dimensions, uint order, uint type, int isOrdinary
#define IMAGE \
  pixels, rowPitch, slicePitch, width, height, depth, dimensions, order, type, isOrdinary

// A pixel takes three forms, each a uint4:
//   words     its bytes, followed by anything;
//   channels  the bits of floats, ints or uints, in the order of memory. Normalised ones still have
//             their integer range, so that filtering scales only once;
//   colour    what a kernel sees.
uint4 __weft_image_channels(uint4 words, uint order, uint type);
uint4 __weft_image_colour(uint4 channels, uint order, uint type);

uint4 __weft_image_read(IMAGE_PARAMETERS, uint sampler, int x, int y, int z);
uint4 __weft_image_sample(IMAGE_PARAMETERS, uint sampler, float s, float t, float r);
void __weft_image_write(IMAGE_PARAMETERS, int x, int y, int z, uint4 colour);

// Defines a function of which the library holds one copy, so that there is less of it to load.
#define UNEXPANDED static __attribute__((noinline))

// The application's own memory may be aligned to less than a pixel.
typedef ushort __attribute__((aligned(1))) Bytes2;
typedef uint __attribute__((aligned(1))) Bytes4;
typedef uint2 __attribute__((aligned(1))) Bytes8;
typedef uint4 __attribute__((aligned(1))) Bytes16;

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

HELPER int pixelBytes(uint order, uint type) { return channelCount(order) * channelBits(type) / 8; }

HELPER bool isUnorm(uint type) { return type == CLK_UNORM_INT8 || type == CLK_UNORM_INT16; }
HELPER bool isSnorm(uint type) { return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16; }
HELPER bool isInteger(uint type) { return type >= CLK_SIGNED_INT8 && type <= CLK_UNSIGNED_INT32; }
HELPER bool isSignedInteger(uint type) {
  return type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32;
}
HELPER bool isSrgb(uint order) { return order == CLK_sRGBA || order == CLK_sBGRA; }

// The greatest value of a channel of fewer than 32 bits.
HELPER int channelMaximum(uint type) {
  return (1u << (channelBits(type) - (isSnorm(type) || isSignedInteger(type)))) - 1;
}

// A gather takes twice as many 32-bit indices as 64-bit ones, and the vectoriser sees that an index
// cannot wrap only where it goes straight into an address.
HELPER global uchar* pixelAddress(IMAGE_PARAMETERS, int x, int y, int z) {
  const long index =
      isOrdinary ? z * (int)slicePitch + y * (int)rowPitch + x : z * slicePitch + y * rowPitch + x;
  switch (pixelBytes(order, type)) {
    case 1: return pixels + index;
    case 2: return (global uchar*)((global Bytes2*)pixels + index);
    case 4: return (global uchar*)((global Bytes4*)pixels + index);
    case 8: return (global uchar*)((global Bytes8*)pixels + index);
    default: return (global uchar*)((global Bytes16*)pixels + index);
  }
}

HELPER uint4 loadWords(global uchar* address, int bytes) {
  if (bytes == 1) return (uint4)(*address, 0, 0, 0);
  if (bytes == 2) return (uint4)(*(global Bytes2*)address, 0, 0, 0);
  if (bytes == 4) return (uint4)(*(global Bytes4*)address, 0, 0, 0);
  if (bytes == 8) return (uint4)(*(global Bytes8*)address, 0, 0);
  return *(global Bytes16*)address;
}

HELPER uint4 wordsAt(IMAGE_PARAMETERS, int x, int y, int z) {
  return loadWords(pixelAddress(IMAGE, x, y, z), pixelBytes(order, type));
}

HELPER bool isWithin(int coordinate, int size) { return (uint)coordinate < (uint)size; }

#define DEFINE_LIMIT(N)                                                          \
  HELPER int##N limit(int##N value, int low, int high) {                         \
    value = __builtin_elementwise_max(value, (int##N)low);                       \
    return __builtin_elementwise_min(value, (int##N)high);                       \
  }                                                                              \
  /* NaN gives `low`. Each line is one x86 instruction, unlike fmax and fmin. */ \
  HELPER float##N limit(float##N value, float low, float high) {                 \
    value = value > low ? value : low;                                           \
    return value < high ? value : high;                                          \
  }
DEFINE_LIMIT()
DEFINE_LIMIT(4)

// Two equal values give that value, and no two finite ones overflow.
HELPER float4 blend(float4 first, float4 second, float weight) {
#pragma OPENCL FP_CONTRACT ON
  return weight * second + (first - weight * first);
}

#define CONVERT(T, value) __builtin_convertvector((value), T)
