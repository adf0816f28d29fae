// How the runtime describes images and samplers to generated code.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "support/image_limits.h"

namespace weft {

// A format in one word: the channel type in the low half, and the channel order above it.
inline constexpr unsigned channelOrderShift = 16;
inline constexpr uint32_t channelTypeMask = 0xffff;
inline constexpr uint32_t channelOrderMask = 0x7fff;
// Also in that word: 32 bits can index the image, and it is at least ordinaryImageWidth wide, so
// that one load may take in neighbouring pixels.
inline constexpr uint32_t ordinaryImageBit = uint32_t{1} << 31;
inline constexpr size_t ordinaryImageWidth = 4;

// Every level but the first has packed rows.
struct MipLevels {
  int32_t count;
  std::array<size_t, std::bit_width(limits::image2dSize)> start;  // In pixels.
};

// The slot of an image argument. The layers of an array lie along its first unused axis.
struct ImageDescriptor {
  std::byte* pixels;
  size_t rowPitch;  // Both pitches count pixels.
  size_t slicePitch;
  std::array<int32_t, 3> size;  // One along an unused axis.
  uint32_t format;
  const MipLevels* levels;
};

// The slot of a sampler argument. A sampler in a program's source has only OpenCL C's CLK_* bits,
// so zero stands for the default of all the rest.
struct SamplerDescriptor {
  static constexpr uint32_t mipFilterLinear = 0x40;
  // Whether lodMin is above 0. If not, a read at level 0 needs no code for levels.
  static constexpr uint32_t hasLodMin = 0x80;
  static constexpr float lodSteps = 4096;

  uint32_t bits;
  uint16_t lodMin;  // Both count steps, of which lodSteps make a level.
  uint16_t invertedLodMax;
};

}  // namespace weft
