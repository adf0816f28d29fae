// Creating and querying contexts.
#include <CL/cl_gl.h>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/platform.h"
#include "api/property_list.h"
#include "runtime/platform.h"

using namespace weft;

namespace {

struct AbsentProperty {
  cl_context_properties name;
  const char* spelling;
  const char* need;
};

// The headers that define the first five compile only on Windows.
constexpr const char* windows = "Windows";
constexpr const char* glSharing = "cl_khr_gl_sharing, which Weft does not have";
constexpr AbsentProperty absentProperties[] = {
    {0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR", windows},
    {0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR", windows},
    {0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR", windows},
    {0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR", windows},
    {0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR", windows},
    {CL_WGL_HDC_KHR, "CL_WGL_HDC_KHR", windows},
    {CL_GL_CONTEXT_KHR, "CL_GL_CONTEXT_KHR", glSharing},
    {CL_EGL_DISPLAY_KHR, "CL_EGL_DISPLAY_KHR", glSharing},
    {CL_GLX_DISPLAY_KHR, "CL_GLX_DISPLAY_KHR", glSharing},
    {CL_CGL_SHAREGROUP_KHR, "CL_CGL_SHAREGROUP_KHR", glSharing},
};

void checkProperty(cl_context_properties name, cl_context_properties value) {
  switch (name) {
    case CL_CONTEXT_PLATFORM:
      // Compared, not followed: any integer may stand here.
      return require(reinterpret_cast<cl_platform_id>(value) == Platform::instance().handle(),
                     CL_INVALID_PLATFORM,
                     "CL_CONTEXT_PLATFORM in properties is {:#x}, which is not Weft's platform",
                     value);
    case CL_CONTEXT_INTEROP_USER_SYNC:
      return require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
                     "CL_CONTEXT_INTEROP_USER_SYNC in properties is {}, not CL_TRUE or CL_FALSE",
                     value);
    default:
      for (const AbsentProperty& absent : absentProperties)
        require(name != absent.name, CL_INVALID_PROPERTY, "{} in properties needs {}",
                absent.spelling, absent.need);
      fail(CL_INVALID_PROPERTY, "properties has the unknown name {:#x}", name);
  }
}

// `findDevices` is the only part in which the two ways to create a context differ.
Ref<Context> createContext(const cl_context_properties* properties, const ErrorSink& errors,
                           FunctionRef<std::vector<Ref<Device>>()> findDevices) {
  auto kept = readProperties(properties, CL_INVALID_PROPERTY, checkProperty);
  require(errors.callback || !errors.userData, CL_INVALID_VALUE,
          "user_data is given, but pfn_notify is NULL");
  std::vector<Ref<Device>> devices = findDevices();
  require(Device::isAvailable(), CL_DEVICE_NOT_AVAILABLE,
          "the device needs a processor with SSE4.2, which this one lacks or WEFT_CPU rules out");
  return make<Context>(std::move(devices), std::move(kept), errors);
}

std::vector<Ref<Device>> distinctDevices(cl_uint count, const cl_device_id* handles) {
  require(handles != nullptr, CL_INVALID_VALUE, "devices is NULL");
  require(count > 0, CL_INVALID_VALUE, "num_devices is 0");
  std::vector<Ref<Device>> devices;
  for (cl_device_id handle : std::span(handles, count)) {
    Ref<Device> device = checked<Device>(handle, "an element of devices");
    if (std::ranges::find(devices, device) == devices.end()) devices.push_back(std::move(device));
  }
  return devices;
}

std::vector<cl_device_id> deviceHandles(const Context& context) {
  std::vector<cl_device_id> handles;
  for (const Ref<Device>& device : context.devices()) handles.push_back(device.get());
  return handles;
}

}  // namespace

cl_context clCreateContext(const cl_context_properties* properties, cl_uint numDevices,
                           const cl_device_id* devices, ErrorSink::Callback notify, void* userData,
                           cl_int* errorCode) {
  const ErrorSink errors{notify, userData};
  return apiCreate(errors, errorCode, [&] {
    return createContext(properties, errors, [&] { return distinctDevices(numDevices, devices); });
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   ErrorSink::Callback notify, void* userData, cl_int* errorCode) {
  const ErrorSink errors{notify, userData};
  return apiCreate(errors, errorCode, [&] {
    return createContext(properties, errors,
                         [&] { return std::vector<Ref<Device>>{deviceOfType(type)}; });
  });
}

cl_int clRetainContext(cl_context context) {
  return apiCall(context, [&] { retainHandle<Context>(context); });
}

cl_int clReleaseContext(cl_context context) {
  return apiCall(context, [&] { releaseHandle<Context>(context); });
}

cl_int clGetContextInfo(cl_context contextHandle, cl_context_info name, size_t capacity,
                        void* value, size_t* sizeResult) {
  return apiCall(contextHandle, [&] {
    const auto& context = checked<Context>(contextHandle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_CONTEXT_REFERENCE_COUNT: return answer.set<cl_uint>(context.applicationCount());
      case CL_CONTEXT_NUM_DEVICES: return answer.set<cl_uint>(context.devices().size());
      case CL_CONTEXT_DEVICES: return answer.setArray(deviceHandles(context));
      case CL_CONTEXT_PROPERTIES: return answer.setArray(context.properties());
      default: rejectQuery(name);
    }
  });
}

cl_int clSetContextDestructorCallback(cl_context contextHandle,
                                      DestructorCallbacks<cl_context>::Callback notify,
                                      void* userData) {
  return apiCall(contextHandle, [&] {
    checked<Context>(contextHandle).destructorCallbacks().add(notify, userData);
  });
}
