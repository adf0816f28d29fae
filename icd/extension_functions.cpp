// Looking up extension functions by name.
#include <string_view>

#include "api/boundary.h"
#include "api/handles.h"
#include "runtime/platform.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

void* findFunction(const char* name) {
  if (!name) return nullptr;
#define WEFT_FUNCTION(function)                  \
  {                                              \
    #function, reinterpret_cast<void*>(function) \
  }
  const std::pair<std::string_view, void*> functions[] = {
      WEFT_FUNCTION(clIcdGetPlatformIDsKHR),
      WEFT_FUNCTION(clIcdGetFunctionAddressForPlatformKHR),
      WEFT_FUNCTION(clIcdSetPlatformDispatchDataKHR),
      WEFT_FUNCTION(clCreateCommandQueueWithPropertiesKHR),
      WEFT_FUNCTION(clCreateProgramWithILKHR),
      WEFT_FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR),
      {"clGetKernelSubGroupInfoKHR", reinterpret_cast<void*>(clGetKernelSubGroupInfo)},
      WEFT_FUNCTION(clSetKernelArgDevicePointerEXT),
      WEFT_FUNCTION(clHostMemAllocINTEL),
      WEFT_FUNCTION(clDeviceMemAllocINTEL),
      WEFT_FUNCTION(clSharedMemAllocINTEL),
      WEFT_FUNCTION(clMemFreeINTEL),
      WEFT_FUNCTION(clMemBlockingFreeINTEL),
      WEFT_FUNCTION(clGetMemAllocInfoINTEL),
      WEFT_FUNCTION(clSetKernelArgMemPointerINTEL),
      WEFT_FUNCTION(clEnqueueMemFillINTEL),
      WEFT_FUNCTION(clEnqueueMemcpyINTEL),
      WEFT_FUNCTION(clEnqueueMigrateMemINTEL),
      WEFT_FUNCTION(clEnqueueMemAdviseINTEL),
  };
#undef WEFT_FUNCTION
  for (const auto& [known, address] : functions)
    if (known == name) return address;
  return nullptr;
}

}  // namespace

void* clGetExtensionFunctionAddress(const char* name) { return findFunction(name); }

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return apiCreate(platform, nullptr, [&] {
    checked<Platform>(platform);
    return findFunction(name);
  });
}
