// Copying between a GL object and plain memory.
#include <cstring>

#include "runtime/gl/bound.h"
#include "runtime/gl/shared_object.h"
#include "runtime/image_format.h"
#include "support/error.h"

namespace weft::gl {
namespace {

// A GL object that lasts for one copy, and is bound meanwhile.
class Temporary {
 public:
  Temporary(void (*generate)(GLsizei, GLuint*), void (*destroy)(GLsizei, const GLuint*),
            Bound::BindFunction bind, GLenum target)
      : destroy_(destroy) {
    generate(1, &name_);
    bind(target, name_);
  }
  Temporary(const Temporary&) = delete;
  ~Temporary() { destroy_(1, &name_); }

  GLuint name() const { return name_; }

 private:
  void (*destroy_)(GLsizei, const GLuint*);
  GLuint name_ = 0;
};

Temporary makeFramebuffer(const Functions& gl, GLenum target) {
  return {gl.glGenFramebuffers, gl.glDeleteFramebuffers, gl.glBindFramebuffer, target};
}

std::array<GLsizei, 3> extentOf(const SharedObject& object) {
  std::array<GLsizei, 3> extent{};
  std::ranges::copy(object.size, extent.begin());
  return extent;
}

size_t bytesOf(const SharedObject& object) {
  const auto [width, height, layers] = object.size;
  if (object.kind == CL_GL_OBJECT_BUFFER) return width;
  return width * height * layers * pixelBytes(object.format.inOpenCl);
}

bool hasLayers(const SharedObject& object) {
  return object.target == GL_TEXTURE_3D || object.target == GL_TEXTURE_2D_ARRAY;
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
              now.buffer == object.buffer,
          CL_INVALID_GL_OBJECT, "GL object {} has changed in size or format since it was shared",
          object.name);
}

void checkCopied(const Functions& gl, const SharedObject& object) {
  const GLenum error = gl.glGetError();
  require(error == GL_NO_ERROR, CL_OUT_OF_RESOURCES,
          "GL error {:#x} prevents a copy of GL object {}, which may be mapped", error,
          object.name);
}

// The application's buffer may forbid both mapping and glBufferSubData, but never a copy.
Temporary makeStage(const Functions& gl, GLenum target) {
  return {gl.glGenBuffers, gl.glDeleteBuffers, gl.glBindBuffer, target};
}

void readBuffer(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  const auto length = static_cast<GLsizeiptr>(bytesOf(object));
  const Bound source(gl.glBindBuffer, GL_COPY_READ_BUFFER, object.buffer);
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
  const Temporary stage = makeStage(gl, GL_COPY_READ_BUFFER);
  gl.glBufferData(GL_COPY_READ_BUFFER, length, bytes, GL_STREAM_COPY);
  gl.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0,
                         static_cast<GLintptr>(object.offset), length);
}

// OpenGL ES has no other way to read a texture, and no GL has one to read a renderbuffer.
void readThroughFramebuffer(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  constexpr GLenum reading = GL_READ_FRAMEBUFFER;
  constexpr GLenum colour = GL_COLOR_ATTACHMENT0;
  const auto [width, height, layers] = extentOf(object);
  const Temporary framebuffer = makeFramebuffer(gl, reading);
  for (GLint layer = 0; layer < layers; ++layer) {
    if (object.kind == CL_GL_OBJECT_RENDERBUFFER)
      gl.glFramebufferRenderbuffer(reading, colour, GL_RENDERBUFFER, object.name);
    else if (hasLayers(object))
      gl.glFramebufferTextureLayer(reading, colour, object.name, object.level, layer);
    else
      gl.glFramebufferTexture2D(reading, colour, object.target, object.name, object.level);
    gl.glReadPixels(0, 0, width, height, object.format.components, object.format.type,
                    bytes + bytesOf(object) / layers * layer);
  }
}

void writeTexture(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  const auto [width, height, layers] = extentOf(object);
  const auto [inOpenCl, internal, components, type] = object.format;
  const Bound bound(gl.glBindTexture, bindingTarget(object.target), object.name);
  if (object.target == GL_TEXTURE_1D)
    gl.glTexSubImage1D(object.target, object.level, 0, width, components, type, bytes);
  else if (hasLayers(object))
    gl.glTexSubImage3D(object.target, object.level, 0, 0, 0, width, height, layers, components,
                       type, bytes);
  else
    gl.glTexSubImage2D(object.target, object.level, 0, 0, width, height, components, type, bytes);
}

void writeRenderbuffer(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  const auto [width, height, layers] = extentOf(object);
  const Temporary texture(gl.glGenTextures, gl.glDeleteTextures, gl.glBindTexture, GL_TEXTURE_2D);
  gl.glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(object.format.internal), width, height, 0,
                  object.format.components, object.format.type, bytes);
  const Temporary source = makeFramebuffer(gl, GL_READ_FRAMEBUFFER);
  const Temporary target = makeFramebuffer(gl, GL_DRAW_FRAMEBUFFER);
  gl.glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                            texture.name(), 0);
  gl.glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                               object.name);
  gl.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void readPart(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  checkUnchanged(gl, object);
  if (object.buffer) {
    readBuffer(gl, object, bytes);
  } else if (gl.isEs || object.kind == CL_GL_OBJECT_RENDERBUFFER) {
    readThroughFramebuffer(gl, object, bytes);
  } else {
    const Bound bound(gl.glBindTexture, bindingTarget(object.target), object.name);
    gl.glGetTexImage(object.target, object.level, object.format.components, object.format.type,
                     bytes);
  }
  checkCopied(gl, object);
}

void writePart(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  checkUnchanged(gl, object);
  if (object.buffer) {
    writeBuffer(gl, object, bytes);
  } else if (object.kind == CL_GL_OBJECT_RENDERBUFFER) {
    writeRenderbuffer(gl, object, bytes);
  } else {
    writeTexture(gl, object, bytes);
  }
  gl.glFinish();
  checkCopied(gl, object);
}

std::span<const SharedObject> partsOf(const SharedObject& object) {
  return object.mipLevels.empty() ? std::span(&object, 1) : std::span(object.mipLevels);
}

}  // namespace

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
