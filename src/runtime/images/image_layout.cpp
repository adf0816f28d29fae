#include "runtime/images/image_layout.h"

#include "runtime/images/image_format.h"
#include "support/image_limits.h"

namespace weft {

std::span<const ImageShape> ImageShape::all() {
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
  return shapes;
}

const ImageShape* ImageShape::of(cl_mem_object_type type) {
  const std::span<const ImageShape> shapes = all();
  const auto found = std::ranges::find(shapes, type, &ImageShape::type);
  return found == shapes.end() ? nullptr : &*found;
}

ImageLayout ImageLayout::packed(const ImageShape& shape, const cl_image_format& format,
                                const Size3& size) {
  ImageLayout layout = {shape, format, weft::pixelBytes(format), size};
  const size_t row = size[0] * layout.pixelBytes;
  layout.pitches = {row, layout.isRowArray() ? row : row * size[1]};
  return layout;
}

}  // namespace weft
