#include "api/context_properties.h"

#include <map>

#include "api/property_list.h"
#include "runtime/objects/platform.h"

namespace weft {
namespace {

using Values = std::map<cl_context_properties, cl_context_properties>;

// The headers that define these compile only on Windows.
constexpr std::pair<cl_context_properties, const char*> windowsProperties[] = {
    {0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR"}, {0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR"},
    {0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR"}, {0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR"},
    {0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR"},
};

bool isGlProperty(cl_context_properties name) {
  return name == CL_GL_CONTEXT_KHR || name == CL_EGL_DISPLAY_KHR || name == CL_GLX_DISPLAY_KHR ||
         name == CL_WGL_HDC_KHR || name == CL_CGL_SHAREGROUP_KHR;
}

void checkProperty(cl_context_properties name, cl_context_properties value, cl_int invalidCode) {
  switch (name) {
    case CL_CONTEXT_PLATFORM:
      // Compared, not followed: any integer may stand here.
      return require(reinterpret_cast<cl_platform_id>(value) == Platform::instance().handle(),
                     CL_INVALID_PLATFORM,
                     "CL_CONTEXT_PLATFORM in properties is {:#x}, which is not Weft's platform",
                     value);
    case CL_CONTEXT_INTEROP_USER_SYNC:
      return require(value == CL_TRUE || value == CL_FALSE, invalidCode,
                     "CL_CONTEXT_INTEROP_USER_SYNC in properties is {}, not CL_TRUE or CL_FALSE",
                     value);
    default:
      for (const auto& [absent, spelling] : windowsProperties)
        require(name != absent, invalidCode, "{} in properties needs Windows", spelling);
      fail(invalidCode, "properties has the unknown name {:#x}", name);
  }
}

// Zero is the default of each property.
std::shared_ptr<gl::ShareGroup> joinShareGroup(Values values) {
  require(!values[CL_WGL_HDC_KHR], CL_INVALID_OPERATION,
          "CL_WGL_HDC_KHR in properties needs Windows");
  require(!values[CL_CGL_SHAREGROUP_KHR], CL_INVALID_OPERATION,
          "CL_CGL_SHAREGROUP_KHR in properties needs macOS");
  auto* egl = reinterpret_cast<void*>(values[CL_EGL_DISPLAY_KHR]);
  auto* glx = reinterpret_cast<void*>(values[CL_GLX_DISPLAY_KHR]);
  auto* context = reinterpret_cast<void*>(values[CL_GL_CONTEXT_KHR]);
  require(!egl || !glx, CL_INVALID_OPERATION,
          "properties has both CL_EGL_DISPLAY_KHR and CL_GLX_DISPLAY_KHR");
  if (!context) return nullptr;
  require(
      egl || glx, gl::invalidShareGroup,
      "properties has CL_GL_CONTEXT_KHR, but neither CL_EGL_DISPLAY_KHR nor CL_GLX_DISPLAY_KHR");
  return std::make_shared<gl::ShareGroup>(egl ? gl::bindEgl : gl::bindGlx, egl ? egl : glx,
                                          context);
}

}  // namespace

ContextProperties checkedContextProperties(const cl_context_properties* properties,
                                           cl_int invalidCode) {
  Values glValues;
  bool hasUserSync = false;
  auto list = readProperties(properties, invalidCode, [&](auto name, auto value) {
    hasUserSync |= name == CL_CONTEXT_INTEROP_USER_SYNC;
    if (isGlProperty(name))
      glValues[name] = value;
    else
      checkProperty(name, value, invalidCode);
  });
  if (glValues.empty()) return {std::move(list)};
  require(!hasUserSync, invalidCode,
          "properties has CL_CONTEXT_INTEROP_USER_SYNC beside a property of GL sharing");
  return {std::move(list), joinShareGroup(std::move(glValues))};
}

}  // namespace weft
