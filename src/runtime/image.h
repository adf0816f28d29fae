// Images. Their pixels lie in plain rows, so they map without a copy and can share a buffer's
// bytes.
#pragma once

#include "exec/transfer.h"
#include "runtime/memory.h"
#include "support/image_abi.h"

namespace weft {

// What an image type implies. The layers of an array lie along the axis after its last dimension,
// as they do in the API's origins and regions.
struct ImageShape {
  // Null unless `type` is an image type.
  static const ImageShape* of(cl_mem_object_type type);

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

struct ImageLayout {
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
  Size3 size;            // One along an unused axis.
  ImagePitches pitches;  // An image without slices counts as one.
};

class Image final : public Memory {
 public:
  static constexpr const char* noun = "an image";
  static bool matches(const Memory& memory) { return ImageShape::of(memory.type()); }

  // Under CL_MEM_COPY_HOST_PTR, copies the pixels and keeps their pitches.
  Image(Context& context, cl_mem_flags flags, const ImageLayout& layout, void* hostPointer,
        std::vector<cl_mem_properties> properties);
  // Shares the bytes of a buffer or another image.
  Image(Memory& parent, cl_mem_flags flags, const ImageLayout& layout,
        std::vector<cl_mem_properties> properties);

  const ImageLayout& layout() const { return layout_; }
  Pitched<std::byte> pixelsFrom(const Size3& origin) const;
  // The same region, with bytes along x.
  Size3 inBytes(const Size3& region) const {
    return {region[0] * layout_.pixelBytes, region[1], region[2]};
  }
  ImageDescriptor descriptor() const;

 private:
  ImageLayout layout_;
};

}  // namespace weft
