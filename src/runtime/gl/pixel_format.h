// The internal formats of GL that match an image format.
#pragma once

#include <CL/cl_gl.h>

namespace weft::gl {

// How pixels are stored, in the terms of both APIs.
struct PixelFormat {
  cl_image_format inOpenCl;
  cl_GLenum internal, components, type;
};

// Fails with CL_INVALID_IMAGE_FORMAT_DESCRIPTOR if none matches.
PixelFormat checkedFormat(cl_GLenum internal);

}  // namespace weft::gl
