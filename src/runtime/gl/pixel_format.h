// The internal formats of GL that match an image format.
#pragma once

#include <CL/cl_gl.h>

namespace weft::gl {

// How pixels are stored, in the terms of both APIs.
struct PixelFormat {
  cl_image_format inOpenCl;
  cl_GLenum internal;
  cl_GLenum sized;  // The same, or for an unsized format the one that holds all of its bits.
  cl_GLenum components, type;
};

// What GL has chosen for an unsized format.
struct ChannelStorage {
  size_t bits;     // Of the red channel, which is never narrower than another.
  cl_GLenum kind;  // Such as GL_UNSIGNED_NORMALIZED, or zero for the format's usual one.
};

// Fails with CL_INVALID_IMAGE_FORMAT_DESCRIPTOR if none matches.
PixelFormat checkedFormat(cl_GLenum internal, ChannelStorage storage);

}  // namespace weft::gl
