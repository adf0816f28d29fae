#include "runtime/gl/share_group.h"

namespace weft::gl {

bool hasWindowSystem(cl_context_properties property) {
  return property == CL_EGL_DISPLAY_KHR || property == CL_GLX_DISPLAY_KHR;
}

std::shared_ptr<ShareGroup> joinShareGroup(cl_context_properties property, void* display,
                                           void* context) {
  return std::make_shared<ShareGroup>(property == CL_EGL_DISPLAY_KHR ? bindEgl : bindGlx, display,
                                      context);
}

}  // namespace weft::gl
