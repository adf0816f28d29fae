#include "runtime/images/mipmap.h"

#include <bit>

namespace weft {

unsigned mostLevels(const ImageLayout& image) {
  return std::bit_width(std::ranges::max(std::span(image.size).first(image.shape.dimensions)));
}

ImageLayout layoutOfLevel(const ImageLayout& image, unsigned level) {
  if (level == 0) return image;
  Size3 size = image.size;
  for (size_t& side : std::span(size).first(image.shape.dimensions))
    side = std::max<size_t>(side >> level, 1);
  return ImageLayout::packed(image.shape, image.format, size);
}

size_t bytesBeforeLevel(const ImageLayout& image, unsigned level) {
  size_t bytes = 0;
  for (unsigned earlier = 0; earlier < level; ++earlier)
    bytes += layoutOfLevel(image, earlier).bytes();
  return bytes;
}

}  // namespace weft
