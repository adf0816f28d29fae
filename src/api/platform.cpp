// Finding the platform and its devices.
#include "api/platform.h"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/identity.h"
#include "api/parameters.h"
#include "os/timer.h"
#include "runtime/objects/platform.h"
#include "support/log.h"

namespace weft {

cl_device_type deviceType() {
  return settings().device.isGpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

std::span<Device* const> devicesOfType(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require(type & known, CL_INVALID_DEVICE_TYPE, "device_type {:#x} names no type of device", type);
  if (type & deviceType()) return Device::roots();
  if (type & CL_DEVICE_TYPE_DEFAULT) return Device::roots().first(1);
  require(!settings().device.isGpu, CL_DEVICE_NOT_FOUND,
          "device_type {:#x} leaves out the GPU, which WEFT_DEVICE_TYPE makes Weft answer as",
          type);
  if (type & CL_DEVICE_TYPE_GPU)
    logLine(LogLevel::hints,
            "the program asks for a GPU; WEFT_DEVICE_TYPE=gpu or `weft run --as gpu` makes Weft "
            "answer as one");
  fail(CL_DEVICE_NOT_FOUND, "device_type {:#x} leaves out the CPU, which is Weft's only device",
       type);
}

namespace {

// NULL stands for the only platform.
void checkPlatform(cl_platform_id handle) {
  if (handle) checked<Platform>(handle);
}

void answerPlatformQuery(cl_platform_info name, const Answer& answer) {
  switch (name) {
    case CL_PLATFORM_NAME: return answer.setString("Weft");
    case CL_PLATFORM_VENDOR: return answer.setString(vendorName);
    case CL_PLATFORM_PROFILE: return answer.setString(profileName);
    case CL_PLATFORM_VERSION: return answer.setString(versionName);
    case CL_PLATFORM_NUMERIC_VERSION: return answer.set<cl_version>(numericVersion);
    case CL_PLATFORM_EXTENSIONS: return answer.setString(extensionNames());
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return answer.setArray(extensionsWithVersion());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return answer.set<cl_ulong>(timerResolution());
    case CL_PLATFORM_ICD_SUFFIX_KHR: return answer.setString("WEFT");
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR: return answer.set<cl_uint>(CL_SEMAPHORE_TYPE_BINARY_KHR);
    default: rejectQuery(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return apiCall(nullptr, [&] {
    listObjects(std::array{&Platform::instance()}, "platforms", capacity, platforms, count);
  });
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                         void* value, size_t* sizeResult) {
  return apiCall(platform, [&] {
    checkPlatform(platform);
    answerPlatformQuery(name, {capacity, value, sizeResult});
  });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id* devices, cl_uint* count) {
  return apiCall(platform, [&] {
    checkPlatform(platform);
    // Many programs read the count without looking at the error code.
    if (count) *count = 0;
    listObjects(devicesOfType(type), "devices", capacity, devices, count);
  });
}
