// Images and samplers, and what the specification says that a read or a write of a pixel does.
#pragma once

#include <algorithm>
#include <optional>

#include "random/values.h"

namespace weft::random {

// Its variable's type is that of a pixel in memory: one, two or four channels.
struct Image {
  enum class Shape { line, plane, volume, layers };
  enum class Use { readOnly, writeOnly, readWrite };

  unsigned coordinates() const { return std::min(static_cast<unsigned>(shape) + 1, 3U); }

  Shape shape = Shape::plane;
  Use use = Use::readOnly;
  std::array<size_t, 3> size = {1, 1, 1};
};

// It takes the nearest pixel.
struct Sampler {
  enum class Addressing { none, clampToEdge, clamp, repeat, mirroredRepeat };

  Addressing addressing = Addressing::none;
  bool isNormalized = false;
};

// The int4, uint4 or float4 that kernels exchange with such pixels.
Type colorTypeOf(Type pixel);

// The pixel's index, or nothing for the border. `type` is that of the coordinates.
std::optional<size_t> pixelAt(const Image& image, Sampler sampler, Type type,
                              const Value& coordinates);

// The border's colour is that of a pixel of zeros.
Value colorOf(Type pixel, Value channels);
Value channelsOf(Type pixel, Value color);

}  // namespace weft::random
