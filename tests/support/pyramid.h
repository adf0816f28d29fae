// A mipmapped image for kernels to read.
#pragma once

#include <array>

#include "support/rig.h"

namespace weft::test {

// 8 by 4 pixels in four levels, of one float each: 100 times its level, plus 10 y, plus x.
inline MemHandle makePyramid(const Rig& rig) {
  constexpr cl_image_format format = {CL_R, CL_FLOAT};
  constexpr cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                   .image_width = 8,
                                   .image_height = 4,
                                   .num_mip_levels = 4};
  MemHandle image = create(clCreateImage, rig.context, 0, &format, &shape, nullptr);
  for (size_t level = 0; level < shape.num_mip_levels; ++level) {
    const std::array<size_t, 3> origin = {0, 0, level};
    const std::array<size_t, 3> size = {shape.image_width >> level,
                                        std::max<size_t>(shape.image_height >> level, 1), 1};
    std::vector<float> pixels;
    for (size_t y = 0; y < size[1]; ++y)
      for (size_t x = 0; x < size[0]; ++x) pixels.push_back(100 * level + 10 * y + x);
    check(clEnqueueWriteImage(rig.queue, image, CL_TRUE, origin.data(), size.data(), 0, 0,
                              pixels.data(), 0, nullptr, nullptr));
  }
  return image;
}

}  // namespace weft::test
