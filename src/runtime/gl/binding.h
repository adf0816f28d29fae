// A GL context of Weft's own in the application's share group, made through EGL, GLX or WGL.
#pragma once

#include <CL/cl_gl.h>

#include <initializer_list>
#include <memory>

namespace weft::gl {

// The context is current on the thread that made the binding, and that thread destroys it.
class Binding {
 public:
  virtual ~Binding() = default;

  // Null if there is no such function.
  virtual void* findFunction(const char* name) const = 0;
  // Whether the calling thread, which may be any, has a current context.
  virtual bool hasCurrentContext() const = 0;
};

// Contexts can share only if they agree in these, and no window system tells which the
// application's has. So each combination is tried.
struct ContextTraits {
  bool isLostOnReset;
  bool hasNoErrors;
};
constexpr ContextTraits everyContextTraits[] = {
    {false, false}, {true, false}, {false, true}, {true, true}};

// Each fails with `invalidShareGroup`.
using Bind = std::unique_ptr<Binding>(void* display, void* context);
Bind bindEgl, bindGlx, bindWgl;
constexpr cl_int invalidShareGroup = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;

// A library that the application has loaded. One that it has not cannot have made its context, so
// Weft never loads GL itself.
class LoadedLibrary {
 public:
  // Takes the first of `names` that is there, and keeps it loaded for good.
  LoadedLibrary(std::initializer_list<const char*> names);
  void* find(const char* name) const;

 private:
  void* handle_ = nullptr;
};

// Declares a member that stands for a function of `library`, and hides the function's own name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEFT_IMPORT(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>((library).find(#name))
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace weft::gl
