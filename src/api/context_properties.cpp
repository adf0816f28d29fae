#include "api/context_properties.h"

#include <algorithm>
#include <map>

#include "api/direct3d.h"
#include "api/property_list.h"
#include "runtime/gl/share_group.h"
#include "runtime/objects/platform.h"
#include "support/direct3d_codes.h"
#include "support/system.h"

namespace weft {
namespace {

using Values = std::map<cl_context_properties, cl_context_properties>;

// A property that names a GL context's window system, or a device of Direct3D.
struct GraphicsProperty {
  cl_context_properties name;
  const char* spelling;
  const char* system;
};

#define WEFT_PROPERTY(name, system) {name, #name, system}
constexpr GraphicsProperty windowSystems[] = {
    WEFT_PROPERTY(CL_WGL_HDC_KHR, "Windows"), WEFT_PROPERTY(CL_CGL_SHAREGROUP_KHR, "macOS"),
    WEFT_PROPERTY(CL_EGL_DISPLAY_KHR, "Linux"), WEFT_PROPERTY(CL_GLX_DISPLAY_KHR, "Linux")};
constexpr GraphicsProperty direct3dDevices[] = {
    WEFT_PROPERTY(CL_CONTEXT_ADAPTER_D3D9_KHR, "Windows"),
    WEFT_PROPERTY(CL_CONTEXT_ADAPTER_D3D9EX_KHR, "Windows"),
    WEFT_PROPERTY(CL_CONTEXT_ADAPTER_DXVA_KHR, "Windows"),
    WEFT_PROPERTY(CL_CONTEXT_D3D10_DEVICE_KHR, "Windows"),
    WEFT_PROPERTY(CL_CONTEXT_D3D11_DEVICE_KHR, "Windows")};
#undef WEFT_PROPERTY

const GraphicsProperty* findIn(std::span<const GraphicsProperty> table,
                               cl_context_properties name) {
  const auto found = std::ranges::find(table, name, &GraphicsProperty::name);
  return found == table.end() ? nullptr : &*found;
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
    default: fail(invalidCode, "properties has the unknown name {:#x}", name);
  }
}

// Zero is the default of each property.
std::shared_ptr<gl::ShareGroup> joinShareGroup(Values values) {
  const GraphicsProperty* chosen = nullptr;
  for (const GraphicsProperty& property : windowSystems) {
    if (!values[property.name]) continue;
    require(gl::hasWindowSystem(property.name), CL_INVALID_OPERATION, "{} in properties needs {}",
            property.spelling, property.system);
    if (chosen)
      fail(CL_INVALID_OPERATION, "properties has both {} and {}", chosen->spelling,
           property.spelling);
    chosen = &property;
  }
  auto* context = reinterpret_cast<void*>(values[CL_GL_CONTEXT_KHR]);
  if (!context) return nullptr;
  require(chosen, gl::invalidShareGroup, "properties has CL_GL_CONTEXT_KHR, but {}",
          isWindows ? "not CL_WGL_HDC_KHR" : "neither CL_EGL_DISPLAY_KHR nor CL_GLX_DISPLAY_KHR");
  return gl::joinShareGroup(chosen->name, reinterpret_cast<void*>(values[chosen->name]), context);
}

}  // namespace

ContextProperties checkedContextProperties(const cl_context_properties* properties,
                                           cl_int invalidCode) {
  Values glValues;
  std::vector<Direct3dProperty> devices;
  bool hasUserSync = false;
  auto list = readProperties(properties, invalidCode, [&](auto name, auto value) {
    hasUserSync |= name == CL_CONTEXT_INTEROP_USER_SYNC;
    if (name == CL_GL_CONTEXT_KHR || findIn(windowSystems, name)) {
      glValues[name] = value;
    } else if (const GraphicsProperty* device = findIn(direct3dDevices, name)) {
      require(isWindows, invalidCode, "{} in properties needs {}", device->spelling,
              device->system);
      if (value) devices.push_back({name, device->spelling, reinterpret_cast<void*>(value)});
    } else {
      checkProperty(name, value, invalidCode);
    }
  });
  if (!devices.empty()) {
    require(std::ranges::all_of(glValues, [](const auto& entry) { return entry.second == 0; }),
            CL_INVALID_OPERATION, "properties has both {} and a property of GL sharing",
            devices[0].spelling);
    if constexpr (isWindows) return {std::move(list), joinDirect3d(devices)};
  }
  if (glValues.empty()) return {std::move(list)};
  require(!hasUserSync, invalidCode,
          "properties has CL_CONTEXT_INTEROP_USER_SYNC beside a property of GL sharing");
  return {std::move(list), joinShareGroup(std::move(glValues))};
}

}  // namespace weft
