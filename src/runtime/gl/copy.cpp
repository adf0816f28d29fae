// Copying between a GL object and plain memory.
#include <cstring>

#include "runtime/gl/pixels.h"
#include "runtime/gl/shared_object.h"
#include "runtime/gl/temporary.h"
#include "runtime/images/image_format.h"
#include "support/error.h"

namespace weft::gl {
namespace {

size_t bytesOf(const SharedObject& object) {
  const auto [width, height, layers] = object.size;
  if (object.kind == CL_GL_OBJECT_BUFFER) return width;
  return width * height * layers * pixelBytes(object.format.inOpenCl);
}

SharedObject inspectAgain(const Functions& gl, const SharedObject& object) {
  if (object.kind == CL_GL_OBJECT_BUFFER) return inspectBuffer(gl, object.name);
  if (object.kind == CL_GL_OBJECT_RENDERBUFFER) return inspectRenderbuffer(gl, object.name);
  return inspectTexture(gl, object.target, object.level, object.name);
}

// GL writes as much as the object now holds, which must not be more than there is room for.
void checkUnchanged(const Functions& gl, const SharedObject& object) {
  const SharedObject now = inspectAgain(gl, object);
  require(now.size == object.size && now.format.internal == object.format.internal &&
              now.format.sized == object.format.sized && now.buffer == object.buffer,
          CL_INVALID_GL_OBJECT, "GL object {} has changed in size or format since it was shared",
          object.name);
}

void checkCopied(const Functions& gl, const SharedObject& object) {
  const GLenum error = gl.glGetError();
  require(error == GL_NO_ERROR, CL_OUT_OF_RESOURCES,
          "GL error {:#x} prevents a copy of GL object {}", error, object.name);
}

void checkNotMapped(const Functions& gl, GLenum target, GLuint name) {
  const auto ask = [&](GLenum query) {
    GLint64 value = 0;
    gl.glGetBufferParameteri64v(target, query, &value);
    return value;
  };
  require(!ask(GL_BUFFER_MAPPED) || (ask(GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT),
          CL_INVALID_GL_OBJECT, "GL buffer {} is mapped, and not persistently", name);
}

// The application's buffer may forbid both mapping and glBufferSubData, but never a copy.
Temporary makeStage(const Functions& gl, GLenum target) {
  return {gl.glGenBuffers, gl.glDeleteBuffers, gl.glBindBuffer, target};
}

void readBuffer(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  const auto length = static_cast<GLsizeiptr>(bytesOf(object));
  const Bound source(gl.glBindBuffer, GL_COPY_READ_BUFFER, object.buffer);
  checkNotMapped(gl, GL_COPY_READ_BUFFER, object.buffer);
  const Temporary stage = makeStage(gl, GL_COPY_WRITE_BUFFER);
  gl.glBufferData(GL_COPY_WRITE_BUFFER, length, nullptr, GL_STREAM_READ);
  gl.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                         static_cast<GLintptr>(object.offset), 0, length);
  // Deleting the stage unmaps it.
  if (const void* mapped = gl.glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, length, GL_MAP_READ_BIT))
    std::memcpy(bytes, mapped, length);
}

void writeBuffer(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  const auto length = static_cast<GLsizeiptr>(bytesOf(object));
  const Bound target(gl.glBindBuffer, GL_COPY_WRITE_BUFFER, object.buffer);
  checkNotMapped(gl, GL_COPY_WRITE_BUFFER, object.buffer);
  const Temporary stage = makeStage(gl, GL_COPY_READ_BUFFER);
  gl.glBufferData(GL_COPY_READ_BUFFER, length, bytes, GL_STREAM_COPY);
  gl.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0,
                         static_cast<GLintptr>(object.offset), length);
}

void readPart(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  checkUnchanged(gl, object);
  (object.buffer ? readBuffer : readPixels)(gl, object, bytes);
  checkCopied(gl, object);
}

void writePart(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  checkUnchanged(gl, object);
  (object.buffer ? writeBuffer : writePixels)(gl, object, bytes);
  gl.glFinish();
  checkCopied(gl, object);
}

std::span<const SharedObject> partsOf(const SharedObject& object) {
  return object.mipLevels.empty() ? std::span(&object, 1) : std::span(object.mipLevels);
}

}  // namespace

void checkCopyable(const Functions& gl, const SharedObject& object) {
  // Desktop GL can read any texture.
  if (object.buffer || (!gl.isEs && object.kind != CL_GL_OBJECT_RENDERBUFFER)) return;
  for (SharedObject corner : partsOf(object)) {
    corner.size = {1, 1, 1};
    std::byte pixel[sizeof(cl_float4)];
    readPixels(gl, corner, pixel);
    // GL checks the format of a write even if it has no pixels.
    corner.size = {};
    if (corner.kind != CL_GL_OBJECT_RENDERBUFFER) writePixels(gl, corner, pixel);
    require(gl.glGetError() == GL_NO_ERROR, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "this GL cannot copy pixels of the internal format {:#x}", corner.format.internal);
  }
}

void copyFromGl(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  for (const SharedObject& part : partsOf(object)) {
    readPart(gl, part, bytes);
    bytes += bytesOf(part);
  }
}

void copyToGl(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  for (const SharedObject& part : partsOf(object)) {
    writePart(gl, part, bytes);
    bytes += bytesOf(part);
  }
}

}  // namespace weft::gl
