// Looking up extension functions by name.
#include <CL/cl_gl.h>

#include <string_view>

#include "api/boundary.h"
#include "api/command_buffer_calls.h"
#include "api/handles.h"
#include "dispatch_table.h"
#include "runtime/objects/platform.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

// In this namespace, the names of command_buffer_calls.h hide those of the OpenCL headers.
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
      WEFT_FUNCTION(clGetImageRequirementsInfoEXT),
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
      WEFT_FUNCTION(clCreateFromGLBuffer),
      WEFT_FUNCTION(clCreateFromGLTexture2D),
      WEFT_FUNCTION(clCreateFromGLTexture3D),
      WEFT_FUNCTION(clCreateFromGLRenderbuffer),
      WEFT_FUNCTION(clGetGLObjectInfo),
      WEFT_FUNCTION(clGetGLTextureInfo),
      WEFT_FUNCTION(clEnqueueAcquireGLObjects),
      WEFT_FUNCTION(clEnqueueReleaseGLObjects),
      WEFT_FUNCTION(clGetGLContextInfoKHR),
      WEFT_FUNCTION(clCreateEventFromGLsyncKHR),
      WEFT_FUNCTION(clCreateFromGLTexture),
      WEFT_FUNCTION(clCreateSemaphoreWithPropertiesKHR),
      WEFT_FUNCTION(clEnqueueWaitSemaphoresKHR),
      WEFT_FUNCTION(clEnqueueSignalSemaphoresKHR),
      WEFT_FUNCTION(clGetSemaphoreInfoKHR),
      WEFT_FUNCTION(clGetSemaphoreHandleForTypeKHR),
      WEFT_FUNCTION(clRetainSemaphoreKHR),
      WEFT_FUNCTION(clReleaseSemaphoreKHR),
      WEFT_FUNCTION(clCreateCommandBufferKHR),
      WEFT_FUNCTION(clRetainCommandBufferKHR),
      WEFT_FUNCTION(clReleaseCommandBufferKHR),
      WEFT_FUNCTION(clFinalizeCommandBufferKHR),
      WEFT_FUNCTION(clEnqueueCommandBufferKHR),
      WEFT_FUNCTION(clGetCommandBufferInfoKHR),
      WEFT_FUNCTION(clGetMutableCommandInfoKHR),
      WEFT_FUNCTION(clCommandBarrierWithWaitListKHR),
      WEFT_FUNCTION(clCommandCopyBufferKHR),
      WEFT_FUNCTION(clCommandCopyBufferRectKHR),
      WEFT_FUNCTION(clCommandCopyBufferToImageKHR),
      WEFT_FUNCTION(clCommandCopyImageKHR),
      WEFT_FUNCTION(clCommandCopyImageToBufferKHR),
      WEFT_FUNCTION(clCommandFillBufferKHR),
      WEFT_FUNCTION(clCommandFillImageKHR),
      WEFT_FUNCTION(clCommandSVMMemcpyKHR),
      WEFT_FUNCTION(clCommandSVMMemFillKHR),
      WEFT_FUNCTION(clCommandNDRangeKernelKHR),
      WEFT_FUNCTION(clUpdateMutableCommandsKHR),
  };
#undef WEFT_FUNCTION
  for (const auto& [known, address] : functions)
    if (known == name) return address;
  return findDirect3dFunction(name);
}

}  // namespace
}  // namespace weft

using namespace weft;

void* clGetExtensionFunctionAddress(const char* name) { return findFunction(name); }

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return apiCreate(platform, nullptr, [&] {
    checked<Platform>(platform);
    return findFunction(name);
  });
}
