#include <windows.h>

// After windows.h, whose types they use.
#include <GL/gl.h>
#include <GL/wglext.h>

#include <vector>

#include "os/shared_library.h"
#include "runtime/gl/share_group.h"
#include "support/error.h"

namespace weft::gl {
namespace {

constexpr const char* libraryName = "opengl32.dll";

struct Wgl {
  LoadedLibrary library = {libraryName};
  WEFT_IMPORT(library, wglCreateContext);
  WEFT_IMPORT(library, wglDeleteContext);
  WEFT_IMPORT(library, wglGetCurrentContext);
  WEFT_IMPORT(library, wglGetCurrentDC);
  WEFT_IMPORT(library, wglGetProcAddress);
  WEFT_IMPORT(library, wglMakeCurrent);
};

std::vector<int> attributesFor(ContextTraits traits) {
  std::vector<int> list = {WGL_CONTEXT_MAJOR_VERSION_ARB, 3, WGL_CONTEXT_MINOR_VERSION_ARB, 2};
  if (traits.isLostOnReset)
    list.insert(list.end(),
                {WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, WGL_LOSE_CONTEXT_ON_RESET_ARB});
  if (traits.hasNoErrors) list.insert(list.end(), {WGL_CONTEXT_OPENGL_NO_ERROR_ARB, TRUE});
  list.push_back(0);
  return list;
}

// WGL has no context without a surface. This one is current on the application's, and never draws.
class WglBinding final : public Binding, Wgl {
 public:
  WglBinding(HDC surface, HGLRC shared) {
    // Only a thread with a current context is told of the function that makes a modern one.
    HGLRC plain = wglCreateContext(surface);
    require(plain, invalidShareGroup, "CL_WGL_HDC_KHR is not a device context with a pixel format");
    wglMakeCurrent(surface, plain);
    const auto create = reinterpret_cast<PFNWGLCREATECONTEXTATTRIBSARBPROC>(
        findFunction("wglCreateContextAttribsARB"));
    for (const ContextTraits traits : everyContextTraits)
      if (create && !own_) own_ = create(surface, shared, attributesFor(traits).data());
    wglDeleteContext(plain);
    if (own_ && wglMakeCurrent(surface, own_)) return;
    if (own_) wglDeleteContext(own_);
    fail(invalidShareGroup,
         "CL_GL_CONTEXT_KHR is not a WGL context with which one of OpenGL 3.2 can share");
  }

  ~WglBinding() override { wglDeleteContext(own_); }

  // The library itself has the functions of OpenGL 1.1, and WGL gives only the later ones.
  void* findFunction(const char* name) const override {
    void* function = findSymbol(GetModuleHandleA(libraryName), name);
    return function ? function : reinterpret_cast<void*>(wglGetProcAddress(name));
  }
  bool hasCurrentContext() const override { return wglGetCurrentContext(); }

 private:
  HGLRC own_ = nullptr;
};

// Some drivers let no thread share with a context that is current on another.
class ScopedNoContext : Wgl {
 public:
  explicit ScopedNoContext(HGLRC context)
      : context_(context == wglGetCurrentContext() ? context : nullptr) {
    if (context_) wglMakeCurrent(nullptr, nullptr);
  }
  ~ScopedNoContext() {
    if (context_) wglMakeCurrent(surface_, context_);
  }

 private:
  HDC surface_ = wglGetCurrentDC();
  HGLRC context_;
};

}  // namespace

std::unique_ptr<Binding> bindWgl(void* display, void* context) {
  return std::make_unique<WglBinding>(static_cast<HDC>(display), static_cast<HGLRC>(context));
}

bool hasWindowSystem(cl_context_properties property) { return property == CL_WGL_HDC_KHR; }

std::shared_ptr<ShareGroup> joinShareGroup(cl_context_properties, void* display, void* context) {
  const ScopedNoContext released(static_cast<HGLRC>(context));
  return std::make_shared<ShareGroup>(bindWgl, display, context);
}

}  // namespace weft::gl
