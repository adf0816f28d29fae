// GL objects that last for one copy, and are bound meanwhile.
#pragma once

#include "runtime/gl/bound.h"

namespace weft::gl {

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

}  // namespace weft::gl
