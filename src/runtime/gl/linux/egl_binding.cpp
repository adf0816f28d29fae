#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <vector>

#include "runtime/gl/binding.h"
#include "support/error.h"

namespace weft::gl {
namespace {

std::vector<EGLint> attributesFor(bool isEs, ContextTraits traits) {
  std::vector<EGLint> list = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                              isEs ? 1 : 2};
  const EGLint strategy = isEs ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                               : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR;
  if (traits.isLostOnReset) list.insert(list.end(), {strategy, EGL_LOSE_CONTEXT_ON_RESET});
  if (traits.hasNoErrors) list.insert(list.end(), {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE});
  list.push_back(EGL_NONE);
  return list;
}

class EglBinding final : public Binding {
 public:
  EglBinding(EGLDisplay display, EGLContext shared) : display_(display) {
    const auto ask = [&](EGLint name) {
      EGLint value = 0;
      require(eglQueryContext(display, shared, name, &value), invalidShareGroup,
              "CL_GL_CONTEXT_KHR is not a context of the display CL_EGL_DISPLAY_KHR");
      return value;
    };
    const EGLint api = ask(EGL_CONTEXT_CLIENT_TYPE);
    const bool isEs = api == EGL_OPENGL_ES_API;
    require(api == EGL_OPENGL_API || (isEs && ask(EGL_CONTEXT_CLIENT_VERSION) >= 2),
            invalidShareGroup, "CL_GL_CONTEXT_KHR has no buffer and renderbuffer objects");

    // A context that was made without a configuration has the id 0.
    EGLConfig config = nullptr;
    const EGLint wanted[] = {EGL_CONFIG_ID, ask(EGL_CONFIG_ID), EGL_NONE};
    if (EGLint count = 0; wanted[1] != 0) eglChooseConfig(display, wanted, &config, 1, &count);
    eglBindAPI(api);
    EGLint error = EGL_SUCCESS;
    for (const ContextTraits traits : everyContextTraits) {
      own_ = eglCreateContext(display, config, shared, attributesFor(isEs, traits).data());
      if (own_) break;
      // The plain context's error says most, since EGL may not know the other attributes.
      if (error == EGL_SUCCESS) error = eglGetError();
    }
    if (own_ && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own_)) return;
    if (own_) {
      error = eglGetError();
      eglDestroyContext(display, own_);
    }
    fail(invalidShareGroup,
         "EGL error {:#x} prevents a context of OpenGL {} from sharing with CL_GL_CONTEXT_KHR",
         error, isEs ? "ES 3.1" : "3.2");
  }

  ~EglBinding() override {
    // While it is current, its handle cannot have passed to another context, even after
    // eglTerminate.
    eglDestroyContext(display_, own_);
    eglReleaseThread();
  }

  void* findFunction(const char* name) const override {
    return reinterpret_cast<void*>(eglGetProcAddress(name));
  }
  bool hasCurrentContext() const override { return eglGetCurrentContext(); }

 private:
  LoadedLibrary egl_ = {"libEGL.so.1"};
  WEFT_IMPORT(egl_, eglBindAPI);
  WEFT_IMPORT(egl_, eglChooseConfig);
  WEFT_IMPORT(egl_, eglCreateContext);
  WEFT_IMPORT(egl_, eglDestroyContext);
  WEFT_IMPORT(egl_, eglGetCurrentContext);
  WEFT_IMPORT(egl_, eglGetError);
  WEFT_IMPORT(egl_, eglGetProcAddress);
  WEFT_IMPORT(egl_, eglMakeCurrent);
  WEFT_IMPORT(egl_, eglQueryContext);
  WEFT_IMPORT(egl_, eglReleaseThread);

  EGLDisplay display_;
  EGLContext own_ = nullptr;
};

}  // namespace

std::unique_ptr<Binding> bindEgl(void* display, void* context) {
  return std::make_unique<EglBinding>(display, context);
}

}  // namespace weft::gl
