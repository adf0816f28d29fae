// Reading and writing the pixels of a renderbuffer, or of one level of a texture, bit for bit.
#pragma once

#include "runtime/gl/shared_object.h"

namespace weft::gl {

// Fails with CL_INVALID_IMAGE_FORMAT_DESCRIPTOR or CL_INVALID_MIP_LEVEL if GL offers no way.
void readPixels(const Functions& gl, const SharedObject& object, std::byte* bytes);
void writePixels(const Functions& gl, const SharedObject& object, const std::byte* bytes);

}  // namespace weft::gl
