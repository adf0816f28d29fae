#include "gl/gl_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

#include <stdexcept>

namespace weft::test {
namespace {

cl_context_properties valueOf(void* handle) {
  if (!handle) throw std::runtime_error("There is no display, or it made no GL context");
  return reinterpret_cast<cl_context_properties>(handle);
}

}  // namespace

GlContext::GlContext(Kind kind) {
  if (kind == Kind::glx)
    createWithGlx();
  else
    createWithEgl(kind == Kind::eglEs);
  setCurrent(true);
}

void GlContext::createWithEgl(bool isEs) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(isEs ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, version);
  properties_ = {CL_GL_CONTEXT_KHR, valueOf(context), CL_EGL_DISPLAY_KHR, valueOf(display), 0};
  setCurrent_ = [=](bool isCurrent) {
    eglMakeCurrent(display, nullptr, nullptr, isCurrent ? context : nullptr);
  };
  destroy_ = [=] {
    eglReleaseThread();
    eglDestroyContext(display, context);
  };
}

void GlContext::createWithGlx() {
  Display* display = XOpenDisplay(nullptr);
  const cl_context_properties displayValue = valueOf(display);
  int count = 0;
  GLXFBConfig* configs = glXChooseFBConfig(display, DefaultScreen(display), nullptr, &count);
  GLXContext context =
      count > 0 ? glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, nullptr, True) : nullptr;
  XFree(static_cast<void*>(configs));
  properties_ = {CL_GL_CONTEXT_KHR, valueOf(context), CL_GLX_DISPLAY_KHR, displayValue, 0};
  setCurrent_ = [=](bool isCurrent) {
    glXMakeContextCurrent(display, None, None, isCurrent ? context : nullptr);
  };
  destroy_ = [=] {
    glXMakeContextCurrent(display, None, None, nullptr);
    glXDestroyContext(display, context);
    XCloseDisplay(display);
  };
}

}  // namespace weft::test
