// cl_ext_image_requirements_info: what an image would need, and how large it could be.
#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/image_description.h"
#include "api/memory_flags.h"
#include "runtime/images/image_format.h"
#include "runtime/images/mipmap.h"
#include "support/image_limits.h"

using namespace weft;

namespace {

// Its pixels are the largest, so what holds for it holds for every format.
constexpr cl_image_format widestFormat = {CL_RGBA, CL_FLOAT};

// The extension has no codes of its own for a wrong size or an unsupported format.
ImageLayout layoutOf(const cl_image_format* format, const cl_image_desc* description) {
  ImageLayout layout =
      checkedLayout(format ? format : &widestFormat, description, CL_INVALID_IMAGE_DESCRIPTOR,
                    CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  layout.pitches =
      checkedPitches(layout, {description->image_row_pitch, description->image_slice_pitch},
                     CL_INVALID_IMAGE_DESCRIPTOR);
  return layout;
}

size_t checkedPixelBytes(const cl_image_format* format) {
  if (!format) return pixelBytes(widestFormat);
  checkFormat(format);
  require(isSupportedFormat(*format, CL_MEM_OBJECT_IMAGE2D), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "image_format has order {:#x} and data type {:#x}, which no image supports",
          format->image_channel_order, format->image_channel_data_type);
  return pixelBytes(*format);
}

// Nothing if images of that shape lack the size that the query is about.
std::optional<unsigned> axisOf(cl_image_requirements_info_ext name, const ImageShape& shape) {
  if (name == CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT)
    return shape.isArray ? std::optional(shape.dimensions) : std::nullopt;
  const unsigned axis = name - CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT;
  return axis < shape.dimensions ? std::optional(axis) : std::nullopt;
}

// A size of 0 along another axis stands for any. Nothing if a size is beyond the shape's.
std::optional<size_t> largestAlong(unsigned axis, const ImageShape& shape,
                                   const cl_image_desc& description, size_t pixel) {
  // The further levels of a mipmap take less than the first.
  size_t room = Device::maxAllocationBytes() / pixel / (description.num_mip_levels > 1 ? 2 : 1);
  const Size3 size = sizeIn(description, shape);
  for (unsigned other = 0; other < size.size(); ++other) {
    if (other == axis) continue;
    if (size[other] > shape.maxSize[other]) return std::nullopt;
    room /= size[other] != 0 ? size[other] : shape.maxSize[other];
  }
  return std::min(room, shape.maxSize[axis]);
}

// With a type of 0, the least among the types that the description suits.
size_t largestSize(cl_image_requirements_info_ext name, const cl_image_desc& description,
                   size_t pixel) {
  const std::span<const ImageShape> shapes =
      description.image_type != 0 ? std::span(&checkedShape(&description), 1) : ImageShape::all();
  std::optional<size_t> least;
  for (const ImageShape& shape : shapes) {
    const std::optional<unsigned> axis = axisOf(name, shape);
    require(axis || shapes.size() > 1, CL_INVALID_IMAGE_DESCRIPTOR,
            "{} does not have the size that param_name asks for", shape.noun);
    if (const auto size = axis ? largestAlong(*axis, shape, description, pixel) : std::nullopt)
      least = std::min(*size, least.value_or(*size));
  }
  if (!least) fail(CL_INVALID_IMAGE_DESCRIPTOR, "image_desc has a size beyond the device's limit");
  return *least;
}

}  // namespace

cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties* properties,
                                     cl_mem_flags flags, const cl_image_format* format,
                                     const cl_image_desc* description,
                                     cl_image_requirements_info_ext name, size_t capacity,
                                     void* value, size_t* sizeResult) {
  return apiCall(context, [&] {
    checked<Context>(context);
    checkedImageProperties(properties);
    checkMemoryFlags(withoutUsage(flags));
    const size_t pixel = checkedPixelBytes(format);
    const Answer answer(capacity, value, sizeResult);
    const auto answerAlignment = [&](size_t pixels) {
      if (description) layoutOf(format, description);
      answer.set<size_t>(pixels * pixel);
    };
    switch (name) {
      case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT:
        return answerAlignment(limits::imageBaseAlignment);
      case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
        return answerAlignment(limits::imagePitchAlignment);
      case CL_IMAGE_REQUIREMENTS_SIZE_EXT:
        require(format && description, CL_INVALID_VALUE,
                "CL_IMAGE_REQUIREMENTS_SIZE_EXT needs both image_format and image_desc");
        return answer.set<size_t>(totalBytes(layoutOf(format, description)));
      case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT:
      case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT:
      case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT:
      case CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT:
        return answer.set<cl_uint>(
            largestSize(name, description ? *description : cl_image_desc{}, pixel));
      default: rejectQuery(name);
    }
  });
}
