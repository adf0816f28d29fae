#include "tools/command/driver.h"

#include "support/error.h"

namespace weft {

std::filesystem::path findDriver() {
  const std::filesystem::path folder = std::filesystem::canonical("/proc/self/exe").parent_path();
  const std::filesystem::path installed = (folder / WEFT_BIN_TO_LIB).lexically_normal();
  for (const std::filesystem::path& place : {folder, installed})
    if (std::filesystem::path library = place / "libweft.so"; exists(library)) return library;
  fail(CL_INVALID_PLATFORM, "libweft.so is in neither {} nor {}", folder.string(),
       installed.string());
}

cl_device_id availableDevice(const OpenClLibrary& driver) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_bool isAvailable = CL_FALSE;
  WEFT_ENTRY(driver, clGetPlatformIDs)(1, &platform, nullptr);
  WEFT_ENTRY(driver, clGetDeviceIDs)(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr);
  const auto getInfo = WEFT_ENTRY(driver, clGetDeviceInfo);
  getInfo(device, CL_DEVICE_AVAILABLE, sizeof(isAvailable), &isAvailable, nullptr);
  require(isAvailable, CL_DEVICE_NOT_AVAILABLE, "the driver's device is not available");
  return device;
}

}  // namespace weft
