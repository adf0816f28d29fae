// Creating and querying contexts.

#include "api/answer.h"
#include "api/boundary.h"
#include "api/context_properties.h"
#include "api/direct3d.h"
#include "api/handles.h"
#include "api/platform.h"

using namespace weft;

namespace {

// `findDevices` is the only part in which the two ways to create a context differ.
Ref<Context> createContext(const cl_context_properties* properties, const ErrorSink& errors,
                           FunctionRef<std::vector<Ref<Device>>()> findDevices) {
  ContextProperties kept = checkedContextProperties(properties, CL_INVALID_PROPERTY);
  require(errors.callback || !errors.userData, CL_INVALID_VALUE,
          "user_data is given, but pfn_notify is NULL");
  std::vector<Ref<Device>> devices = findDevices();
  require(Device::isAvailable(), CL_DEVICE_NOT_AVAILABLE,
          "the device needs a processor with SSE4.2, which this one lacks or WEFT_CPU rules out");
  return make<Context>(std::move(devices), std::move(kept.list), errors, std::move(kept.graphics));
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
    return createContext(properties, errors, [&] {
      std::vector<Ref<Device>> devices;
      for (Device* device : devicesOfType(type)) devices.emplace_back(*device);
      return devices;
    });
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
      default: return answerAboutDirect3d(context, name, answer);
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
