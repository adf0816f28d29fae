#include "runtime/image.h"

#include "compiler/executable.h"
#include "support/image_limits.h"

namespace weft {

const ImageShape* ImageShape::of(cl_mem_object_type type) {
  constexpr size_t side = limits::image2dSize;
  constexpr size_t cube = limits::image3dSize;
  constexpr size_t layers = limits::imageArraySize;
  static constexpr ImageShape shapes[] = {
      {CL_MEM_OBJECT_IMAGE1D, "a 1D image", 1, false, {side, 1, 1}},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER,
       "a 1D image buffer",
       1,
       false,
       {limits::imageBufferPixels, 1, 1}},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, "a 1D image array", 1, true, {side, layers, 1}},
      {CL_MEM_OBJECT_IMAGE2D, "a 2D image", 2, false, {side, side, 1}},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, "a 2D image array", 2, true, {side, side, layers}},
      {CL_MEM_OBJECT_IMAGE3D, "a 3D image", 3, false, {cube, cube, cube}},
  };
  const auto* found = std::ranges::find(shapes, type, &ImageShape::type);
  return found == std::end(shapes) ? nullptr : found;
}

Image::Image(Context& context, cl_mem_flags flags, const ImageLayout& layout, void* hostPointer,
             std::vector<cl_mem_properties> properties)
    : Memory(context, layout.shape.type, flags, layout.bytes(), hostPointer, std::move(properties)),
      layout_(layout) {
  if (flags & CL_MEM_COPY_HOST_PTR)
    copyRect(context.devices().front()->executor(), pixelsFrom({}),
             layout.pitched(static_cast<const std::byte*>(hostPointer), layout.pitches),
             inBytes(layout.size));
}

Image::Image(Memory& parent, cl_mem_flags flags, const ImageLayout& layout,
             std::vector<cl_mem_properties> properties)
    : Memory(parent, layout.shape.type, flags, 0, layout.bytes(), std::move(properties)),
      layout_(layout) {}

Pitched<std::byte> Image::pixelsFrom(const Size3& origin) const {
  Pitched<std::byte> pixels = layout_.pitched(data(), layout_.pitches);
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
  return result;
}

}  // namespace weft
