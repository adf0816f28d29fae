// The GL object behind a memory object. The two have bytes of their own, which are copied whole.
// These functions run as jobs of a ShareGroup.
#pragma once

#include <CL/cl_gl.h>

#include <vector>

#include "runtime/gl/pixel_format.h"
#include "support/kernel_abi.h"

namespace weft::gl {

struct Functions;

struct SharedObject {
  cl_gl_object_type kind;
  cl_GLuint name;
  cl_mem_object_type memoryType;
  Size3 size = {1, 1, 1};  // As an image's, or else the bytes of a buffer.
  PixelFormat format{};

  // For a texture.
  cl_GLenum target = 0;
  cl_GLint level = 0;
  // If that is negative, the object stands for these, whose bytes lie one after another.
  std::vector<SharedObject> mipLevels;

  // The buffer object that holds the bytes, if one does, and where they start.
  cl_GLuint buffer = 0;
  size_t offset = 0;
};

// The target that a texture is bound to: that of the whole cube for a face.
cl_GLenum bindingTarget(cl_GLenum target);

// Each fails as its clCreateFromGL* call does.
SharedObject inspectBuffer(const Functions& gl, cl_GLuint name);
SharedObject inspectRenderbuffer(const Functions& gl, cl_GLuint name);
SharedObject inspectTexture(const Functions& gl, cl_GLenum target, cl_GLint level, cl_GLuint name);

// Tries one pixel, so that what GL cannot copy is refused by the call that would share it.
void checkCopyable(const Functions& gl, const SharedObject& object);

// Both fail with CL_INVALID_GL_OBJECT if the object is mapped, or is no longer what it was.
void copyFromGl(const Functions& gl, const SharedObject& object, std::byte* bytes);
void copyToGl(const Functions& gl, const SharedObject& object, const std::byte* bytes);

}  // namespace weft::gl
