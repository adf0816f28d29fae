#include "random/image_model.h"

#include <algorithm>
#include <cmath>

namespace weft::random {
namespace {

using enum Sampler::Addressing;

// The number of the pixel that a coordinate falls in, as if the image had no end.
int64_t positionOf(Sampler sampler, Type type, Word coordinate, size_t size) {
  if (type.isInteger()) return static_cast<int64_t>(coordinate);
  const double place = realOf(coordinate) * static_cast<double>(sampler.isNormalized ? size : 1);
  if (std::isnan(place) || std::fabs(place) > 1e4) throw Undefined("a coordinate is far out");
  if (sampler.isNormalized && std::fabs(place - std::round(place)) < 0.1)
    throw Undefined("rounding could choose either of two pixels");
  return static_cast<int64_t>(std::floor(place));
}

std::optional<int64_t> addressed(Sampler sampler, int64_t position, int64_t size) {
  if (position >= 0 && position < size) return position;
  const int64_t folded = (position % (2 * size) + 2 * size) % (2 * size);
  switch (sampler.addressing) {
    case clampToEdge: return std::clamp<int64_t>(position, 0, size - 1);
    case clamp: return std::nullopt;
    case repeat: return folded % size;
    case mirroredRepeat: return std::min(folded, 2 * size - 1 - folded);
    default: throw Undefined("a coordinate is outside the image");
  }
}

int64_t layerOf(Sampler sampler, Type type, Word coordinate, int64_t layers) {
  const double layer = type.isInteger() ? static_cast<double>(static_cast<int64_t>(coordinate))
                                        : std::rint(realOf(coordinate));
  const double inside = std::clamp(layer, 0.0, static_cast<double>(layers - 1));
  if (std::isnan(layer) || (sampler.addressing == none && inside != layer))
    throw Undefined("no such layer");
  return static_cast<int64_t>(inside);
}

}  // namespace

Type colorTypeOf(Type pixel) {
  if (pixel.isFloat()) return {Scalar::f32, 4};
  return {pixel.isSigned() ? Scalar::i32 : Scalar::u32, 4};
}

std::optional<size_t> pixelAt(const Image& image, Sampler sampler, Type type,
                              const Value& coordinates) {
  size_t index = 0;
  bool isInside = true;
  for (unsigned d = image.coordinates(); d-- > 0;) {
    const size_t size = image.size[d];
    const std::optional<int64_t> position =
        d == 2 && image.shape == Image::Shape::layers
            ? layerOf(sampler, type, coordinates[d], size)
            : addressed(sampler, positionOf(sampler, type, coordinates[d], size), size);
    isInside = isInside && position.has_value();
    index = index * size + position.value_or(0);
  }
  return isInside ? std::optional(index) : std::nullopt;
}

Value colorOf(Type pixel, Value channels) {
  if (pixel.width < 4) channels[3] = wordOf(pixel, 1);
  return channels;
}

Value channelsOf(Type pixel, Value color) {
  if (pixel.isFloat()) return color;
  for (Word& channel : std::span(color).first(pixel.width))
    channel = convertSaturating(pixel, convert(colorTypeOf(pixel), {Scalar::f64}, channel));
  return color;
}

}  // namespace weft::random
