// Finding the size and format of the application's GL objects.
#include <algorithm>
#include <bit>

#include "runtime/gl/bound.h"
#include "runtime/gl/shared_object.h"
#include "support/error.h"

namespace weft::gl {
namespace {

struct TextureKind {
  GLenum target;
  GLenum binding;  // The query for the texture that is bound to it.
  cl_gl_object_type kind;
  cl_mem_object_type memoryType;
  size_t shrinkingAxes;  // Those that each level halves.
};

constexpr TextureKind textureKinds[] = {
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D, 1},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY,
     CL_MEM_OBJECT_IMAGE1D_ARRAY, 1},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER,
     CL_MEM_OBJECT_IMAGE1D_BUFFER, 0},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, 2},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D,
     CL_MEM_OBJECT_IMAGE2D, 2},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, CL_GL_OBJECT_TEXTURE2D,
     CL_MEM_OBJECT_IMAGE2D, 0},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY,
     CL_MEM_OBJECT_IMAGE2D_ARRAY, 2},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D, 3},
};

bool hasTarget(const Functions& gl, GLenum target) {
  if (!gl.isEs) return true;
  if (target == GL_TEXTURE_BUFFER)
    return gl.integer(GL_MINOR_VERSION) >= 2 || gl.hasExtension("GL_EXT_texture_buffer") ||
           gl.hasExtension("GL_OES_texture_buffer");
  return target != GL_TEXTURE_1D && target != GL_TEXTURE_1D_ARRAY && target != GL_TEXTURE_RECTANGLE;
}

// Questions to the texture that is bound.
struct Texture {
  GLint parameter(GLenum query) const {
    GLint value = 0;
    gl.glGetTexParameteriv(bindingTarget(target), query, &value);
    return value;
  }
  size_t atLevel(GLint level, GLenum query) const {
    GLint value = 0;
    gl.glGetTexLevelParameteriv(target, level, query, &value);
    return static_cast<GLuint>(value);
  }
  Size3 size(GLint level) const {
    return {atLevel(level, GL_TEXTURE_WIDTH), atLevel(level, GL_TEXTURE_HEIGHT),
            atLevel(level, GL_TEXTURE_DEPTH)};
  }

  const Functions& gl;
  GLenum target;
  GLuint name;
};

struct LevelRange {
  GLint base;
  GLint last;
};

// The levels that GL would sample from.
LevelRange levelsOf(const Texture& texture, const TextureKind& kind) {
  if (kind.shrinkingAxes == 0) return {0, 0};
  const GLint base = texture.parameter(GL_TEXTURE_BASE_LEVEL);
  const Size3 size = texture.size(base);
  const size_t longest = *std::max_element(size.begin(), size.begin() + kind.shrinkingAxes);
  require(longest > 0, CL_INVALID_GL_OBJECT, "texture has no image at its base level, {}", base);
  const GLint last = std::min(texture.parameter(GL_TEXTURE_MAX_LEVEL),
                              base + static_cast<GLint>(std::bit_width(longest)) - 1);
  const GLint stored = texture.parameter(GL_TEXTURE_IMMUTABLE_LEVELS);
  return {base, stored > 0 ? std::min(last, stored - 1) : last};
}

void checkComplete(const Texture& texture, LevelRange levels) {
  if (levels.base == levels.last) return;
  const GLint filter = texture.parameter(GL_TEXTURE_MIN_FILTER);
  if (filter == GL_NEAREST || filter == GL_LINEAR || texture.parameter(GL_TEXTURE_IMMUTABLE_FORMAT))
    return;
  for (GLint needed = levels.base; needed <= levels.last; ++needed)
    require(texture.size(needed)[0] > 0, CL_INVALID_GL_OBJECT,
            "texture is incomplete: its GL_TEXTURE_MIN_FILTER needs mipmaps, and it lacks level {}",
            needed);
}

SharedObject inspectLevel(const Texture& texture, const TextureKind& kind, GLint level) {
  const Size3 size = texture.size(level);
  require(std::ranges::count(size, 0) == 0, CL_INVALID_GL_OBJECT,
          "texture has no image at level {}", level);
  const PixelFormat format =
      checkedFormat(texture.atLevel(level, GL_TEXTURE_INTERNAL_FORMAT),
                    {texture.atLevel(level, GL_TEXTURE_RED_SIZE),
                     static_cast<GLenum>(texture.atLevel(level, GL_TEXTURE_RED_TYPE))});
  SharedObject object = {kind.kind,      texture.name, kind.memoryType, size, format,
                         texture.target, level};
  if (texture.target == GL_TEXTURE_BUFFER) {
    object.buffer = texture.atLevel(0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
    object.offset = texture.atLevel(0, GL_TEXTURE_BUFFER_OFFSET);
  }
  return object;
}

// GL lets each level have any size and format, but an image's follow from those of the first.
SharedObject inspectMipmaps(const Texture& texture, const TextureKind& kind, LevelRange levels) {
  SharedObject whole = inspectLevel(texture, kind, levels.base);
  Size3 size = whole.size;
  for (GLint level = levels.base; level <= levels.last; ++level) {
    const SharedObject& part = whole.mipLevels.emplace_back(inspectLevel(texture, kind, level));
    require(part.size == size && part.format.sized == whole.format.sized, CL_INVALID_GL_OBJECT,
            "texture is incomplete: level {} does not suit its base level in size or format",
            level);
    for (size_t axis = 0; axis < kind.shrinkingAxes; ++axis)
      size[axis] = std::max<size_t>(size[axis] / 2, 1);
  }
  return whole;
}

}  // namespace

cl_GLenum bindingTarget(cl_GLenum target) {
  const bool isFace =
      target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
  return isFace ? GL_TEXTURE_CUBE_MAP : target;
}

SharedObject inspectBuffer(const Functions& gl, cl_GLuint name) {
  require(gl.glIsBuffer(name), CL_INVALID_GL_OBJECT, "{} is not the name of a GL buffer", name);
  const Bound bound(gl.glBindBuffer, GL_COPY_READ_BUFFER, name);
  GLint64 bytes = 0;
  gl.glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
  require(bytes > 0, CL_INVALID_GL_OBJECT, "GL buffer {} has no data store", name);
  SharedObject object = {CL_GL_OBJECT_BUFFER, name, CL_MEM_OBJECT_BUFFER};
  object.size[0] = bytes;
  object.buffer = name;
  return object;
}

SharedObject inspectRenderbuffer(const Functions& gl, cl_GLuint name) {
  require(gl.glIsRenderbuffer(name), CL_INVALID_GL_OBJECT,
          "{} is not the name of a GL renderbuffer", name);
  const Bound bound(gl.glBindRenderbuffer, GL_RENDERBUFFER, name);
  const auto ask = [&](GLenum parameter) -> size_t {
    GLint value = 0;
    gl.glGetRenderbufferParameteriv(GL_RENDERBUFFER, parameter, &value);
    return static_cast<GLuint>(value);
  };
  const Size3 size = {ask(GL_RENDERBUFFER_WIDTH), ask(GL_RENDERBUFFER_HEIGHT), 1};
  require(size[0] > 0 && size[1] > 0, CL_INVALID_GL_OBJECT, "renderbuffer has no storage");
  require(ask(GL_RENDERBUFFER_SAMPLES) == 0, CL_INVALID_OPERATION, "renderbuffer is multisampled");
  return {CL_GL_OBJECT_RENDERBUFFER, name, CL_MEM_OBJECT_IMAGE2D, size,
          checkedFormat(ask(GL_RENDERBUFFER_INTERNAL_FORMAT), {ask(GL_RENDERBUFFER_RED_SIZE), 0})};
}

SharedObject inspectTexture(const Functions& gl, cl_GLenum target, cl_GLint level, cl_GLuint name) {
  const auto* kind = std::ranges::find(textureKinds, bindingTarget(target), &TextureKind::target);
  require(kind != std::end(textureKinds) && target != GL_TEXTURE_CUBE_MAP, CL_INVALID_VALUE,
          "texture_target is {:#x}, which cannot be shared", target);
  require(gl.glIsTexture(name), CL_INVALID_GL_OBJECT, "{} is not the name of a GL texture", name);
  require(hasTarget(gl, target), CL_INVALID_GL_OBJECT,
          "texture_target is {:#x}, and this OpenGL ES has no such textures", target);
  const Bound bound(gl.glBindTexture, kind->target, name);
  require(gl.integer(kind->binding) == name, CL_INVALID_GL_OBJECT,
          "texture is not of the type of texture_target {:#x}", target);

  const Texture texture = {gl, target, name};
  const LevelRange levels = levelsOf(texture, *kind);
  const bool isWhole = level < 0 && kind->shrinkingAxes > 0;
  const GLint first = gl.isEs ? 0 : levels.base;
  require(isWhole || (level >= first && level <= levels.last), CL_INVALID_MIP_LEVEL,
          "miplevel is {}, and texture has the levels {} to {}", level, first, levels.last);
  checkComplete(texture, levels);
  SharedObject object =
      isWhole ? inspectMipmaps(texture, *kind, levels) : inspectLevel(texture, *kind, level);
  object.level = level;
  // An older GL refuses some of these questions, and then zero is the right answer.
  gl.glGetError();
  return object;
}

}  // namespace weft::gl
