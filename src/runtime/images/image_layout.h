// The type and size of an image, and how its pixels lie in memory.
#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <span>

#include "exec/transfer.h"

namespace weft {

// What an image type implies. The layers of an array lie along the axis after its last dimension,
// as they do in the API's origins and regions.
struct ImageShape {
  static std::span<const ImageShape> all();
  // Null unless `type` is an image type.
  static const ImageShape* of(cl_mem_object_type type);

  unsigned axes() const { return dimensions + isArray; }
  bool hasSlices() const { return isArray || dimensions == 3; }

  cl_mem_object_type type;
  const char* noun;
  unsigned dimensions;
  bool isArray;
  Size3 maxSize;
};

// Pitches as the API gives them, in bytes. A slice is a layer, so it is one row in a 1D array.
struct ImagePitches {
  size_t row;
  size_t slice;
};

// Of a mipmapped image, all but `mipLevels` tell of level 0.
struct ImageLayout {
  // With no gap between rows or slices.
  static ImageLayout packed(const ImageShape& shape, const cl_image_format& format,
                            const Size3& size);

  unsigned levelCount() const { return std::max(mipLevels, 1U); }
  size_t bytes() const { return pitches.slice * (isRowArray() ? size[1] : size[2]); }
  bool isRowArray() const { return shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY; }

  // Memory that holds such an image, or a region of one, with the given pitches.
  template <class Byte>
  Pitched<Byte> pitched(Byte* start, ImagePitches given) const {
    return {start, isRowArray() ? given.slice : given.row, given.slice};
  }

  const ImageShape& shape;
  cl_image_format format;
  size_t pixelBytes;
  Size3 size;             // One along an unused axis.
  ImagePitches pitches;   // An image without slices counts as one.
  cl_uint mipLevels = 0;  // As the application gave it.
};

}  // namespace weft
