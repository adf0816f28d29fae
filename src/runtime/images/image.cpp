#include "runtime/images/image.h"

#include "compiler/variants/executable.h"
#include "exec/unwritten_bytes.h"
#include "runtime/images/mipmap.h"

namespace weft {
namespace {

MipLevels levelsOf(const ImageLayout& layout) {
  MipLevels levels = {static_cast<int32_t>(layout.levelCount())};
  for (unsigned level = 1; level < layout.levelCount(); ++level)
    levels.start[level] = bytesBeforeLevel(layout, level) / layout.pixelBytes;
  return levels;
}

}  // namespace

Image::Image(Context& context, cl_mem_flags flags, const ImageLayout& layout, void* hostPointer,
             std::vector<cl_mem_properties> properties)
    : Memory(context, layout.shape.type, flags, totalBytes(layout), hostPointer,
             std::move(properties)),
      layout_(layout),
      levels_(levelsOf(layout)) {
  if (flags & CL_MEM_COPY_HOST_PTR)
    copyRect(context.devices().front()->executor(), pixelsFrom({}),
             layout.pitched(static_cast<const std::byte*>(hostPointer), layout.pitches),
             inBytes(layout.size));
}

Image::Image(Memory& parent, cl_mem_flags flags, const ImageLayout& layout,
             std::vector<cl_mem_properties> properties)
    : Memory(parent, layout.shape.type, flags, 0, totalBytes(layout), std::move(properties)),
      layout_(layout),
      levels_(levelsOf(layout)) {
  // Checked mode does not follow what kernels write through an image.
  noteWritten(data(), size());
}

Pitched<std::byte> Image::pixelsFrom(const Size3& origin, unsigned level) const {
  Pitched<std::byte> pixels = layout_.pitched(data() + levels_.start[level] * layout_.pixelBytes,
                                              layoutOfLevel(layout_, level).pitches);
  pixels.start +=
      origin[0] * layout_.pixelBytes + origin[1] * pixels.rowPitch + origin[2] * pixels.slicePitch;
  return pixels;
}

ImageDescriptor Image::descriptor() const {
  const Pitched<std::byte> pixels = pixelsFrom({});
  ImageDescriptor result = {pixels.start, pixels.rowPitch / layout_.pixelBytes,
                            pixels.slicePitch / layout_.pixelBytes};
  std::ranges::copy(layout_.size, result.size.begin());
  const bool isOrdinary = size() < smallIndexLimit && layout_.size[0] >= ordinaryImageWidth;
  result.format = layout_.format.image_channel_order << channelOrderShift |
                  layout_.format.image_channel_data_type | (isOrdinary ? ordinaryImageBit : 0);
  result.levels = &levels_;
  return result;
}

}  // namespace weft
