// A GL context without a window, current on the thread that made it.
#pragma once

#include <CL/cl_gl.h>

#include <functional>
#include <vector>

namespace weft::test {

class GlContext {
 public:
  enum class Binding : unsigned char { egl, eglEs, glx };
  struct Kind {
    Binding binding;
    bool isRobust = false;
    bool hasNoErrors = false;
  };

  explicit GlContext(Kind kind);
  GlContext(const GlContext&) = delete;
  ~GlContext() { destroy_(); }

  void setCurrent(bool isCurrent) const { setCurrent_(isCurrent); }
  // The context and its display, as clCreateContext takes them.
  const std::vector<cl_context_properties>& properties() const { return properties_; }

 private:
  void createWithEgl(Kind kind);
  void createWithGlx(Kind kind);

  std::vector<cl_context_properties> properties_;
  std::function<void(bool)> setCurrent_;
  std::function<void()> destroy_;
};

}  // namespace weft::test
