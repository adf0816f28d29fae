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
// Also in that word: the image is too large to index with 32 bits.
inline constexpr uint32_t largeImageBit = uint32_t{1} << 31;

// The slot of an image argument. The layers of an array lie along its first unused axis.
struct ImageDescriptor {
  std::byte* pixels;
  size_t rowPitch;  // Both pitches count pixels.
  size_t slicePitch;
  std::array<int32_t, 3> size;  // One along an unused axis.
  uint32_t format;
};

}  // namespace weft
