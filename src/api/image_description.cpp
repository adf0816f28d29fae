#include "api/image_description.h"

#include "runtime/images/image_format.h"
#include "runtime/images/mipmap.h"
#include "support/error.h"

namespace weft {

void checkFormat(const cl_image_format* format) {
  require(format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL");
  require(isValidFormat(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format has order {:#x} and data type {:#x}, which is no format",
          format->image_channel_order, format->image_channel_data_type);
}

const ImageShape& checkedShape(const cl_image_desc* description) {
  require(description, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL");
  const ImageShape* shape = ImageShape::of(description->image_type);
  require(shape, CL_INVALID_IMAGE_DESCRIPTOR, "image_type {:#x} is not that of an image",
          description->image_type);
  require(description->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR, "num_samples must be 0");
  return *shape;
}

Size3 sizeIn(const cl_image_desc& description, const ImageShape& shape) {
  Size3 size = {description.image_width, description.image_height, description.image_depth};
  std::fill(size.begin() + shape.dimensions, size.end(), 1);
  if (shape.isArray) size[shape.dimensions] = description.image_array_size;
  return size;
}

ImageLayout checkedLayout(const cl_image_format* format, const cl_image_desc* description,
                          cl_int sizeError, cl_int formatError) {
  checkFormat(format);
  const ImageShape& shape = checkedShape(description);
  const Size3 size = sizeIn(*description, shape);
  std::array names = {"image_width", "image_height", "image_depth"};
  if (shape.isArray) names[shape.dimensions] = "image_array_size";
  for (size_t axis = 0; axis < 3; ++axis)
    require(size[axis] >= 1 && size[axis] <= shape.maxSize[axis], sizeError,
            "{} is {}, and for {} must be from 1 to {}", names[axis], size[axis], shape.noun,
            shape.maxSize[axis]);
  require(isSupportedFormat(*format, shape.type), formatError,
          "image_format has order {:#x} and data type {:#x}, which {} does not support",
          format->image_channel_order, format->image_channel_data_type, shape.noun);
  const ImageLayout layout = {shape, *format, pixelBytes(*format),
                              size,  {},      description->num_mip_levels};
  // The API's specification also rules out depth images, but OpenCL C reads their levels.
  require(layout.mipLevels <= mostLevels(layout), CL_INVALID_IMAGE_DESCRIPTOR,
          "num_mip_levels is {}, and an image of this size has at most {}", layout.mipLevels,
          mostLevels(layout));
  return layout;
}

ImagePitches checkedPitches(const ImageLayout& layout, ImagePitches given, cl_int code) {
  // Beyond any memory, and small enough that no size can wrap.
  constexpr size_t absurd = size_t{1} << 48;
  const size_t rowBytes = layout.size[0] * layout.pixelBytes;
  const size_t row = given.row ? given.row : rowBytes;
  require(row >= rowBytes && row % layout.pixelBytes == 0 && row < absurd, code,
          "image_row_pitch is {}, and must be a multiple of {} and at least {}", row,
          layout.pixelBytes, rowBytes);
  const size_t sliceBytes = layout.isRowArray() ? row : row * layout.size[1];
  if (!layout.shape.hasSlices()) return {row, sliceBytes};
  const size_t slice = given.slice ? given.slice : sliceBytes;
  require(slice >= sliceBytes && slice % row == 0 && slice < absurd, code,
          "image_slice_pitch is {}, and must be a multiple of {} and at least {}", slice, row,
          sliceBytes);
  return {row, slice};
}

}  // namespace weft
