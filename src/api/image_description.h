// The rules for the flags, the format and the descriptor that describe an image.
#pragma once

#include "runtime/images/image_layout.h"

namespace weft {

// That flag tells a query which use is meant, and changes nothing about an image.
constexpr cl_mem_flags withoutUsage(cl_mem_flags flags) {
  return flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE};
}

// Fails with CL_INVALID_IMAGE_FORMAT_DESCRIPTOR for NULL, and for what the specification lacks.
void checkFormat(const cl_image_format* format);

// Fails with CL_INVALID_IMAGE_DESCRIPTOR.
const ImageShape& checkedShape(const cl_image_desc* description);

// As given, and 1 along the axes that the shape lacks.
Size3 sizeIn(const cl_image_desc& description, const ImageShape& shape);

// All but the pitches. The codes are for a size out of range, and for a format that the device
// lacks.
ImageLayout checkedLayout(const cl_image_format* format, const cl_image_desc* description,
                          cl_int sizeError, cl_int formatError);

// Those given, with each 0 replaced by the least. Fails with `code`.
ImagePitches checkedPitches(const ImageLayout& layout, ImagePitches given, cl_int code);

}  // namespace weft
