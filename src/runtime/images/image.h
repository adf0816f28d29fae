// Images. Their pixels lie in plain rows, so they map without a copy and can share a buffer's
// bytes.
#pragma once

#include "runtime/images/image_layout.h"
#include "runtime/memory/memory.h"
#include "support/image_abi.h"

namespace weft {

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
  Pitched<std::byte> pixelsFrom(const Size3& origin, unsigned level = 0) const;
  // The same region, with bytes along x.
  Size3 inBytes(const Size3& region) const {
    return {region[0] * layout_.pixelBytes, region[1], region[2]};
  }
  ImageDescriptor descriptor() const;

 private:
  ImageLayout layout_;
  MipLevels levels_;
};

}  // namespace weft
