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
  if (kind.binding == Binding::glx)
    createWithGlx(kind);
  else
    createWithEgl(kind);
  setCurrent(true);
}

void GlContext::createWithEgl(Kind kind) {
  const bool isEs = kind.binding == Binding::eglEs;
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(isEs ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  std::vector<EGLint> attributes = {EGL_CONTEXT_MAJOR_VERSION, 3};
  const EGLint strategy = isEs ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                               : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
  const EGLint access =
      isEs ? EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT : EGL_CONTEXT_OPENGL_ROBUST_ACCESS;
  if (kind.isRobust)
    attributes.insert(attributes.end(), {strategy, EGL_LOSE_CONTEXT_ON_RESET, access, EGL_TRUE});
  if (kind.hasNoErrors)
    attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE});
  attributes.push_back(EGL_NONE);
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, attributes.data());
  properties_ = {CL_GL_CONTEXT_KHR, valueOf(context), CL_EGL_DISPLAY_KHR, valueOf(display), 0};
  setCurrent_ = [=](bool isCurrent) {
    eglMakeCurrent(display, nullptr, nullptr, isCurrent ? context : nullptr);
  };
  destroy_ = [=] {
    eglReleaseThread();
    eglDestroyContext(display, context);
  };
}

void GlContext::createWithGlx(Kind kind) {
  Display* display = XOpenDisplay(nullptr);
  const cl_context_properties displayValue = valueOf(display);
  int count = 0;
  GLXFBConfig* configs = glXChooseFBConfig(display, DefaultScreen(display), nullptr, &count);
  const int attributes[] = {
      GLX_CONTEXT_MAJOR_VERSION_ARB,
      3,
      GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB,
      kind.isRobust ? GLX_LOSE_CONTEXT_ON_RESET_ARB : GLX_NO_RESET_NOTIFICATION_ARB,
      GLX_CONTEXT_FLAGS_ARB,
      kind.isRobust ? GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB : 0,
      GLX_CONTEXT_OPENGL_NO_ERROR_ARB,
      kind.hasNoErrors,
      None};
  const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
      glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
  GLXContext context = count > 0 ? create(display, *configs, nullptr, True, attributes) : nullptr;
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
