// How the runtime describes images and samplers to generated code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace weft {

// A format in one word: the channel type in the low half, and the channel order above it.
inline constexpr unsigned channelOrderShift = 16;
inline constexpr uint32_t channelTypeMask = 0xffff;
inline constexpr uint32_t channelOrderMask = 0x7fff;
// Also in that word: 32 bits can index the image, and it is at least ordinaryImageWidth wide, so
// that one load may take in neighbouring pixels.
inline constexpr uint32_t ordinaryImageBit = uint32_t{1} << 31;
inline constexpr size_t ordinaryImageWidth = 4;

// The slot of an image argument. The layers of an array lie along its first unused axis.
struct ImageDescriptor {
  std::byte* pixels;
  size_t rowPitch;  // Both pitches count pixels.
  size_t slicePitch;
  std::array<int32_t, 3> size;  // One along an unused axis.
  uint32_t format;
};

}  // namespace weft
