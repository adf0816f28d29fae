#include "tools/services/available_device.h"

#include "support/error.h"

namespace weft {

cl_device_id availableDevice() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_bool isAvailable = CL_FALSE;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr);
  clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof(isAvailable), &isAvailable, nullptr);
  require(isAvailable, CL_DEVICE_NOT_AVAILABLE, "the driver's device is not available");
  return device;
}

}  // namespace weft
