#include "runtime/gl/pixels.h"

#include <bit>
#include <cstring>
#include <utility>

#include "runtime/gl/temporary.h"
#include "runtime/images/image_format.h"
#include "support/error.h"

namespace weft::gl {
namespace {

constexpr GLenum colour = GL_COLOR_ATTACHMENT0;
constexpr GLenum halfFloatOes = 0x8D61;

std::array<GLsizei, 3> extentOf(const SharedObject& object) {
  std::array<GLsizei, 3> extent{};
  std::ranges::copy(object.size, extent.begin());
  return extent;
}

bool isRenderbuffer(const SharedObject& object) { return object.kind == CL_GL_OBJECT_RENDERBUFFER; }

bool hasLayers(const SharedObject& object) {
  return object.target == GL_TEXTURE_3D || object.target == GL_TEXTURE_2D_ARRAY;
}

// A 2D texture of the size of one of the object's layers.
class StagingTexture : public Temporary {
 public:
  StagingTexture(const Functions& gl, const SharedObject& object, const PixelFormat& format,
                 const std::byte* bytes)
      : Temporary(gl.glGenTextures, gl.glDeleteTextures, gl.glBindTexture, GL_TEXTURE_2D),
        asObject{CL_GL_OBJECT_TEXTURE2D,
                 name(),
                 CL_MEM_OBJECT_IMAGE2D,
                 {object.size[0], object.size[1], 1},
                 format,
                 GL_TEXTURE_2D} {
    const auto [width, height, layers] = extentOf(object);
    const GLenum internal = format.components == GL_BGRA && gl.isEs ? GL_BGRA : format.sized;
    gl.glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal), width, height, 0,
                    format.components, format.type, bytes);
    // Otherwise it is incomplete, and glCopyImageSubData refuses it.
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      gl.glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
  }

  SharedObject asObject;
};

// One layer of an object, as the colour buffer for reading or drawing.
class Framebuffer : Temporary {
 public:
  Framebuffer(const Functions& gl, GLenum use, const SharedObject& object, GLint layer = 0)
      : Temporary(gl.glGenFramebuffers, gl.glDeleteFramebuffers, gl.glBindFramebuffer, use) {
    if (isRenderbuffer(object))
      gl.glFramebufferRenderbuffer(use, colour, GL_RENDERBUFFER, object.name);
    else if (hasLayers(object))
      gl.glFramebufferTextureLayer(use, colour, object.name, object.level, layer);
    else
      gl.glFramebufferTexture2D(use, colour, object.target, object.name, object.level);
    isComplete = gl.glCheckFramebufferStatus(use) == GL_FRAMEBUFFER_COMPLETE;
  }

  bool isComplete = false;
};

bool canCopyBits(const Functions& gl, const SharedObject& object) {
  const PixelFormat& format = object.format;
  return gl.copyImageSubData && format.internal == format.sized && format.components != GL_BGRA;
}

// From a layer of `source` to an object that has only one.
void copyBits(const Functions& gl, const SharedObject& source, GLint layer,
              const SharedObject& target) {
  const auto kindOf = [](const SharedObject& object) {
    return isRenderbuffer(object) ? GL_RENDERBUFFER : bindingTarget(object.target);
  };
  if (kindOf(source) == GL_TEXTURE_CUBE_MAP)
    layer = static_cast<GLint>(source.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
  const auto [width, height, layers] = extentOf(source);
  gl.copyImageSubData(source.name, kindOf(source), source.level, 0, 0, layer, target.name,
                      kindOf(target), 0, 0, 0, 0, width, height, 1);
}

// For a format that glReadPixels does not offer as it is. OpenGL ES promises only four components,
// and only 32 bits for integers.
void readWidened(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  const PixelFormat& format = object.format;
  const size_t channelBytes = pixelBytes({CL_R, format.inOpenCl.image_channel_data_type});
  const size_t channels = pixelBytes(format.inOpenCl) / channelBytes;
  const bool isInteger = format.components == GL_RED_INTEGER ||
                         format.components == GL_RG_INTEGER || format.components == GL_RGBA_INTEGER;
  const bool isSigned = format.type == GL_BYTE || format.type == GL_SHORT || format.type == GL_INT;
  const GLenum integerType = isSigned ? GL_INT : GL_UNSIGNED_INT;
  const size_t wideBytes = isInteger ? sizeof(GLint) : channelBytes;

  const auto [width, height, layers] = extentOf(object);
  std::vector<std::byte> wide(4 * wideBytes * width * height);
  gl.glReadPixels(0, 0, width, height, isInteger ? GL_RGBA_INTEGER : GL_RGBA,
                  isInteger ? integerType : format.type, wide.data());
  static_assert(std::endian::native == std::endian::little);
  for (size_t pixel = 0; pixel < wide.size(); pixel += 4 * wideBytes) {
    if (format.components == GL_BGRA) std::swap(wide[pixel], wide[pixel + 2]);
    for (size_t channel = 0; channel < channels; ++channel, bytes += channelBytes)
      std::memcpy(bytes, &wide[pixel + channel * wideBytes], channelBytes);
  }
}

// False if the format cannot be rendered to, or glReadPixels would convert it.
bool readThroughFramebuffer(const Functions& gl, const SharedObject& object, GLint layer,
                            std::byte* bytes) {
  const PixelFormat& format = object.format;
  const cl_channel_type channel = format.inOpenCl.image_channel_data_type;
  // OpenGL ES clamps negative values to zero.
  if (gl.isEs && (channel == CL_SNORM_INT8 || channel == CL_SNORM_INT16)) return false;
  const Framebuffer framebuffer(gl, GL_READ_FRAMEBUFFER, object, layer);
  if (!framebuffer.isComplete) return false;

  const auto [width, height, layers] = extentOf(object);
  if (!gl.isEs || (gl.integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT) == format.components &&
                   gl.integer(GL_IMPLEMENTATION_COLOR_READ_TYPE) == format.type)) {
    gl.glReadPixels(0, 0, width, height, format.components, format.type, bytes);
    return true;
  }
  if (channel == CL_HALF_FLOAT) return false;
  readWidened(gl, object, bytes);
  return true;
}

// Copies the pixels to a texture of unsigned integers, which any GL can read.
bool readAsIntegers(const Functions& gl, const SharedObject& object, GLint layer,
                    std::byte* bytes) {
  if (!canCopyBits(gl, object)) return false;
  // For pixels of 1, 2, 4, 8 and 16 bytes.
  constexpr GLenum carriers[] = {GL_R8UI, GL_R16UI, GL_R32UI, GL_RG32UI, GL_RGBA32UI};
  const GLenum carrier = carriers[std::countr_zero(pixelBytes(object.format.inOpenCl))];
  const StagingTexture stage(gl, object, checkedFormat(carrier, {}), nullptr);
  copyBits(gl, object, layer, stage.asObject);
  return gl.glGetError() == GL_NO_ERROR && readThroughFramebuffer(gl, stage.asObject, 0, bytes);
}

void writeTexture(const Functions& gl, const SharedObject& object, GLenum type,
                  const std::byte* bytes) {
  const auto [width, height, layers] = extentOf(object);
  const GLenum components = object.format.components;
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
  const StagingTexture stage(gl, object, object.format, bytes);
  if (canCopyBits(gl, object)) return copyBits(gl, stage.asObject, 0, object);
  const auto [width, height, layers] = extentOf(object);
  const Framebuffer source(gl, GL_READ_FRAMEBUFFER, stage.asObject);
  const Framebuffer target(gl, GL_DRAW_FRAMEBUFFER, object);
  gl.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace

void readPixels(const Functions& gl, const SharedObject& object, std::byte* bytes) {
  const PixelFormat& format = object.format;
  if (!gl.isEs && !isRenderbuffer(object)) {
    const Bound bound(gl.glBindTexture, bindingTarget(object.target), object.name);
    return gl.glGetTexImage(object.target, object.level, format.components, format.type, bytes);
  }
  // OpenGL ES takes neither 16-bit integers nor plain RGBA for an unsized format that needs them.
  const bool isWritable = !gl.isEs || format.internal == format.sized ||
                          (format.type != GL_UNSIGNED_SHORT && format.sized != GL_SRGB8_ALPHA8);
  const auto [width, height, layers] = object.size;
  for (GLint layer = 0; std::cmp_less(layer, layers); ++layer) {
    require(isWritable && (readThroughFramebuffer(gl, object, layer, bytes) ||
                           readAsIntegers(gl, object, layer, bytes)),
            object.level > 0 ? CL_INVALID_MIP_LEVEL : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "this GL cannot copy level {} of object {}, of the internal format {:#x}, unchanged",
            object.level, object.name, format.internal);
    bytes += width * height * pixelBytes(format.inOpenCl);
  }
}

void writePixels(const Functions& gl, const SharedObject& object, const std::byte* bytes) {
  if (isRenderbuffer(object)) return writeRenderbuffer(gl, object, bytes);
  writeTexture(gl, object, object.format.type, bytes);
  // A texture of OES_texture_half_float may look like any other, but takes only its own type.
  if (gl.isEs && object.format.type == GL_HALF_FLOAT && gl.glGetError() != GL_NO_ERROR)
    writeTexture(gl, object, halfFloatOes, bytes);
}

}  // namespace weft::gl
