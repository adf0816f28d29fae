#include "runtime/gl/functions.h"

#include <utility>

namespace weft::gl {

GLuint Functions::integer(GLenum query) const {
  GLint value = 0;
  glGetIntegerv(query, &value);
  return value;
}

bool Functions::hasExtension(std::string_view name) const {
  for (GLuint i = integer(GL_NUM_EXTENSIONS); i-- > 0;)
    if (reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)) == name) return true;
  return false;
}

// The window system gives an address for any name, so only the version and extensions can tell.
void* Functions::findCopyImage() const {
  const std::pair version = {integer(GL_MAJOR_VERSION), integer(GL_MINOR_VERSION)};
  const std::pair firstToHaveIt = isEs ? std::pair(3U, 2U) : std::pair(4U, 3U);
  if (version >= firstToHaveIt || hasExtension("GL_ARB_copy_image"))
    return find("glCopyImageSubData");
  if (hasExtension("GL_EXT_copy_image")) return find("glCopyImageSubDataEXT");
  return hasExtension("GL_OES_copy_image") ? find("glCopyImageSubDataOES") : nullptr;
}

}  // namespace weft::gl
