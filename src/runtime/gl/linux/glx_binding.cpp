#include <GL/glx.h>

#include <mutex>
#include <span>
#include <vector>

#include "os/fork_safe_mutex.h"
#include "os/probe.h"
#include "runtime/gl/binding.h"
#include "runtime/gl/share_group.h"
#include "support/error.h"

// Last, since it defines min and max as macros.
#include <X11/Xlibint.h>

namespace weft::gl {
namespace {

// Xlib follows any pointer that it is given.
bool looksLikeDisplay(const void* display) {
  std::remove_pointer_t<_XPrivDisplay> copy{};
  return copyIfReadable(&copy, display, sizeof copy) && copy.proto_major_version == X_PROTOCOL &&
         isSocket(copy.fd);
}

// While it lasts, an X error does not reach Xlib's handler, which would end the process.
class IgnoredErrors {
 public:
  explicit IgnoredErrors(Display* display) : display_(display) {
    XSync(display_, False);
    handler_ = XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  }
  ~IgnoredErrors() {
    XSync(display_, False);
    XSetErrorHandler(handler_);
  }

 private:
  static inline ForkSafeMutex handlerMutex_;

  std::scoped_lock<ForkSafeMutex> lock_{handlerMutex_};
  LoadedLibrary xlib_ = {"libX11.so.6"};
  WEFT_IMPORT(xlib_, XSetErrorHandler);
  WEFT_IMPORT(xlib_, XSync);
  Display* display_;
  XErrorHandler handler_;
};

std::vector<int> attributesFor(ContextTraits traits) {
  std::vector<int> list = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 2};
  if (traits.isLostOnReset)
    list.insert(list.end(),
                {GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB});
  if (traits.hasNoErrors) list.insert(list.end(), {GLX_CONTEXT_OPENGL_NO_ERROR_ARB, True});
  list.push_back(None);
  return list;
}

class GlxBinding final : public Binding {
 public:
  GlxBinding(Display* display, GLXContext shared) : display_(display) {
    require(looksLikeDisplay(display), invalidShareGroup,
            "CL_GLX_DISPLAY_KHR is not an open X display");
    const IgnoredErrors ignored(display);
    GLXFBConfig config = configOf(shared);
    watchForClosing();
    const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
        findFunction("glXCreateContextAttribsARB"));
    for (const ContextTraits traits : everyContextTraits)
      if (create && !own_)
        own_ = create(display, config, shared, True, attributesFor(traits).data());
    if (own_ && glXMakeContextCurrent(display, None, None, own_)) return;
    if (own_) glXDestroyContext(display, own_);
    fail(invalidShareGroup, "no context of OpenGL 3.2 can share with CL_GL_CONTEXT_KHR");
  }

  ~GlxBinding() override {
    glXMakeContextCurrent(display_, None, None, nullptr);
    glXDestroyContext(display_, own_);
  }

  void* findFunction(const char* name) const override {
    return reinterpret_cast<void*>(glXGetProcAddressARB(reinterpret_cast<const GLubyte*>(name)));
  }
  bool hasCurrentContext() const override { return glXGetCurrentContext(); }

 private:
  // Xlib calls the newest hook first, so this one comes before GLX lets go of the display.
  void watchForClosing() const {
    XExtCodes* codes = XAddExtension(display_);
    require(codes, CL_OUT_OF_HOST_MEMORY, "Xlib has no memory to watch the display");
    XESetCloseDisplay(display_, codes->extension, [](Display* display, XExtCodes*) {
      leaveShareGroupsOf(display);
      return 0;
    });
  }

  // That of the context, or any if it was made without one.
  GLXFBConfig configOf(GLXContext context) const {
    int screen = 0;
    int id = 0;
    require(glXQueryContext(display_, context, GLX_SCREEN, &screen) == Success &&
                glXQueryContext(display_, context, GLX_FBCONFIG_ID, &id) == Success,
            invalidShareGroup, "CL_GL_CONTEXT_KHR is not a GLX context");
    int count = 0;
    const std::unique_ptr<GLXFBConfig, int (*)(void*)> configs(
        glXGetFBConfigs(display_, screen, &count), XFree);
    for (GLXFBConfig config : std::span(configs.get(), configs ? count : 0)) {
      int own = 0;
      glXGetFBConfigAttrib(display_, config, GLX_FBCONFIG_ID, &own);
      if (own == id || id <= 0) return config;
    }
    fail(invalidShareGroup, "CL_GL_CONTEXT_KHR is not a context of the display CL_GLX_DISPLAY_KHR");
  }

  LoadedLibrary glx_ = {"libGLX.so.0", "libGL.so.1"};
  WEFT_IMPORT(glx_, glXDestroyContext);
  WEFT_IMPORT(glx_, glXGetCurrentContext);
  WEFT_IMPORT(glx_, glXGetFBConfigAttrib);
  WEFT_IMPORT(glx_, glXGetFBConfigs);
  WEFT_IMPORT(glx_, glXGetProcAddressARB);
  WEFT_IMPORT(glx_, glXMakeContextCurrent);
  WEFT_IMPORT(glx_, glXQueryContext);
  WEFT_IMPORT(glx_, XAddExtension);
  WEFT_IMPORT(glx_, XESetCloseDisplay);
  WEFT_IMPORT(glx_, XFree);

  Display* display_;
  GLXContext own_ = nullptr;
};

}  // namespace

std::unique_ptr<Binding> bindGlx(void* display, void* context) {
  return std::make_unique<GlxBinding>(static_cast<Display*>(display),
                                      static_cast<GLXContext>(context));
}

}  // namespace weft::gl
