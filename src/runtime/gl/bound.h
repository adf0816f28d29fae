// Binds a GL object for the length of a scope. One that stayed bound could not be deleted.
#pragma once

#include "runtime/gl/functions.h"

namespace weft::gl {

class Bound {
 public:
  using BindFunction = void (*)(GLenum, GLuint);

  Bound(BindFunction bind, GLenum target, GLuint name) : bind_(bind), target_(target) {
    bind_(target_, name);
  }
  Bound(const Bound&) = delete;
  ~Bound() { bind_(target_, 0); }

 private:
  BindFunction bind_;
  GLenum target_;
};

}  // namespace weft::gl
