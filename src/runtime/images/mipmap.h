// Where the levels of a mipmapped image lie: one after another, each with packed rows. An image
// without mipmaps has only level 0.
#pragma once

#include "runtime/images/image_layout.h"

namespace weft {

// How many levels it takes to come down to one pixel.
unsigned mostLevels(const ImageLayout& image);

ImageLayout layoutOfLevel(const ImageLayout& image, unsigned level);

size_t bytesBeforeLevel(const ImageLayout& image, unsigned level);
inline size_t totalBytes(const ImageLayout& image) {
  return bytesBeforeLevel(image, image.levelCount());
}

}  // namespace weft
