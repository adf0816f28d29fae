// The table through which a loader calls the driver. No entry is null.
#include "dispatch_table.h"

#include <CL/cl_icd.h>

#include "absent_extensions.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

struct Entry {
  std::string_view name;
  size_t slot;
  void* function;
};

template <class Function>
void* untyped(Function* function) {
  return reinterpret_cast<void*>(function);
}

#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(void*))
#define TYPE(name) std::remove_pointer_t<decltype(cl_icd_dispatch::name)>
#define ENTRY(name) Entry(#name, SLOT(name), untyped<TYPE(name)>(name))
#define ABSENT(name, extension, code) \
  Entry(#name, SLOT(name), untyped<TYPE(name)>(refuse<#name, #extension, code>))
#define WINDOWS_ONLY(name, extension, Type) \
  Entry(#name, SLOT(name),                  \
        untyped<Type>(refuse<#name, #extension ", which needs Windows", CL_INVALID_OPERATION>))

// Placed by position, since headers from before OpenCL 3.1 end one entry earlier.
constexpr size_t slotOfVersion31 = SLOT(clSetContextDestructorCallback) + 1;

const Entry entries[] = {
    ENTRY(clGetPlatformIDs),
    ENTRY(clGetPlatformInfo),
    ENTRY(clGetDeviceIDs),
    ENTRY(clGetDeviceInfo),
    ENTRY(clCreateContext),
    ENTRY(clCreateContextFromType),
    ENTRY(clRetainContext),
    ENTRY(clReleaseContext),
    ENTRY(clGetContextInfo),
    ENTRY(clCreateCommandQueue),
    ENTRY(clRetainCommandQueue),
    ENTRY(clReleaseCommandQueue),
    ENTRY(clGetCommandQueueInfo),
    ENTRY(clSetCommandQueueProperty),
    ENTRY(clCreateBuffer),
    ENTRY(clCreateImage2D),
    ENTRY(clCreateImage3D),
    ENTRY(clRetainMemObject),
    ENTRY(clReleaseMemObject),
    ENTRY(clGetSupportedImageFormats),
    ENTRY(clGetMemObjectInfo),
    ENTRY(clGetImageInfo),
    ENTRY(clCreateSampler),
    ENTRY(clRetainSampler),
    ENTRY(clReleaseSampler),
    ENTRY(clGetSamplerInfo),
    ENTRY(clCreateProgramWithSource),
    ENTRY(clCreateProgramWithBinary),
    ENTRY(clRetainProgram),
    ENTRY(clReleaseProgram),
    ENTRY(clBuildProgram),
    ENTRY(clUnloadCompiler),
    ENTRY(clGetProgramInfo),
    ENTRY(clGetProgramBuildInfo),
    ENTRY(clCreateKernel),
    ENTRY(clCreateKernelsInProgram),
    ENTRY(clRetainKernel),
    ENTRY(clReleaseKernel),
    ENTRY(clSetKernelArg),
    ENTRY(clGetKernelInfo),
    ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clWaitForEvents),
    ENTRY(clGetEventInfo),
    ENTRY(clRetainEvent),
    ENTRY(clReleaseEvent),
    ENTRY(clGetEventProfilingInfo),
    ENTRY(clFlush),
    ENTRY(clFinish),
    ENTRY(clEnqueueReadBuffer),
    ENTRY(clEnqueueWriteBuffer),
    ENTRY(clEnqueueCopyBuffer),
    ENTRY(clEnqueueReadImage),
    ENTRY(clEnqueueWriteImage),
    ENTRY(clEnqueueCopyImage),
    ENTRY(clEnqueueCopyImageToBuffer),
    ENTRY(clEnqueueCopyBufferToImage),
    ENTRY(clEnqueueMapBuffer),
    ENTRY(clEnqueueMapImage),
    ENTRY(clEnqueueUnmapMemObject),
    ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueTask),
    ENTRY(clEnqueueNativeKernel),
    ENTRY(clEnqueueMarker),
    ENTRY(clEnqueueWaitForEvents),
    ENTRY(clEnqueueBarrier),
    ENTRY(clGetExtensionFunctionAddress),
    ENTRY(clSetEventCallback),
    ENTRY(clCreateSubBuffer),
    ENTRY(clSetMemObjectDestructorCallback),
    ENTRY(clCreateUserEvent),
    ENTRY(clSetUserEventStatus),
    ENTRY(clEnqueueReadBufferRect),
    ENTRY(clEnqueueWriteBufferRect),
    ENTRY(clEnqueueCopyBufferRect),
    ENTRY(clCreateSubDevices),
    ENTRY(clRetainDevice),
    ENTRY(clReleaseDevice),
    ENTRY(clCreateImage),
    ENTRY(clCreateProgramWithBuiltInKernels),
    ENTRY(clCompileProgram),
    ENTRY(clLinkProgram),
    ENTRY(clUnloadPlatformCompiler),
    ENTRY(clGetKernelArgInfo),
    ENTRY(clEnqueueFillBuffer),
    ENTRY(clEnqueueFillImage),
    ENTRY(clEnqueueMigrateMemObjects),
    ENTRY(clEnqueueMarkerWithWaitList),
    ENTRY(clEnqueueBarrierWithWaitList),
    ENTRY(clGetExtensionFunctionAddressForPlatform),
    ENTRY(clCreateCommandQueueWithProperties),
    ENTRY(clCreatePipe),
    ENTRY(clGetPipeInfo),
    ENTRY(clSVMAlloc),
    ENTRY(clSVMFree),
    ENTRY(clEnqueueSVMFree),
    ENTRY(clEnqueueSVMMemcpy),
    ENTRY(clEnqueueSVMMemFill),
    ENTRY(clEnqueueSVMMap),
    ENTRY(clEnqueueSVMUnmap),
    ENTRY(clCreateSamplerWithProperties),
    ENTRY(clSetKernelArgSVMPointer),
    ENTRY(clSetKernelExecInfo),
    ENTRY(clCloneKernel),
    ENTRY(clCreateProgramWithIL),
    ENTRY(clEnqueueSVMMigrateMem),
    ENTRY(clGetDeviceAndHostTimer),
    ENTRY(clGetHostTimer),
    ENTRY(clGetKernelSubGroupInfo),
    ENTRY(clSetDefaultDeviceCommandQueue),
    ENTRY(clSetProgramReleaseCallback),
    ENTRY(clSetProgramSpecializationConstant),
    ENTRY(clCreateBufferWithProperties),
    ENTRY(clCreateImageWithProperties),
    ENTRY(clSetContextDestructorCallback),
    ENTRY(clCreateFromGLBuffer),
    ENTRY(clCreateFromGLTexture2D),
    ENTRY(clCreateFromGLTexture3D),
    ENTRY(clCreateFromGLRenderbuffer),
    ENTRY(clGetGLObjectInfo),
    ENTRY(clGetGLTextureInfo),
    ENTRY(clEnqueueAcquireGLObjects),
    ENTRY(clEnqueueReleaseGLObjects),
    ENTRY(clGetGLContextInfoKHR),
    ENTRY(clCreateEventFromGLsyncKHR),
    ENTRY(clCreateFromGLTexture),
    {"clGetKernelSubGroupInfoKHR", SLOT(clGetKernelSubGroupInfoKHR),
     untyped(clGetKernelSubGroupInfo)},
    {"clGetKernelSuggestedLocalWorkSize", slotOfVersion31,
     untyped(clGetKernelSuggestedLocalWorkSize)},

    ABSENT(clCreateSubDevicesEXT, cl_ext_device_fission, CL_INVALID_OPERATION),
    ABSENT(clRetainDeviceEXT, cl_ext_device_fission, CL_INVALID_OPERATION),
    ABSENT(clReleaseDeviceEXT, cl_ext_device_fission, CL_INVALID_OPERATION),
    ABSENT(clCreateFromEGLImageKHR, cl_khr_egl_image, CL_INVALID_OPERATION),
    ABSENT(clEnqueueAcquireEGLObjectsKHR, cl_khr_egl_image, CL_INVALID_OPERATION),
    ABSENT(clEnqueueReleaseEGLObjectsKHR, cl_khr_egl_image, CL_INVALID_OPERATION),
    ABSENT(clCreateEventFromEGLSyncKHR, cl_khr_egl_event, CL_INVALID_OPERATION),

    WINDOWS_ONLY(clGetDeviceIDsFromD3D10KHR, cl_khr_d3d10_sharing, ListDevices),
    WINDOWS_ONLY(clCreateFromD3D10BufferKHR, cl_khr_d3d10_sharing, ShareBuffer),
    WINDOWS_ONLY(clCreateFromD3D10Texture2DKHR, cl_khr_d3d10_sharing, ShareTexture),
    WINDOWS_ONLY(clCreateFromD3D10Texture3DKHR, cl_khr_d3d10_sharing, ShareTexture),
    WINDOWS_ONLY(clEnqueueAcquireD3D10ObjectsKHR, cl_khr_d3d10_sharing, HandOver),
    WINDOWS_ONLY(clEnqueueReleaseD3D10ObjectsKHR, cl_khr_d3d10_sharing, HandOver),
    WINDOWS_ONLY(clGetDeviceIDsFromD3D11KHR, cl_khr_d3d11_sharing, ListDevices),
    WINDOWS_ONLY(clCreateFromD3D11BufferKHR, cl_khr_d3d11_sharing, ShareBuffer),
    WINDOWS_ONLY(clCreateFromD3D11Texture2DKHR, cl_khr_d3d11_sharing, ShareTexture),
    WINDOWS_ONLY(clCreateFromD3D11Texture3DKHR, cl_khr_d3d11_sharing, ShareTexture),
    WINDOWS_ONLY(clCreateFromDX9MediaSurfaceKHR, cl_khr_dx9_media_sharing, ShareSurface),
    WINDOWS_ONLY(clEnqueueAcquireD3D11ObjectsKHR, cl_khr_d3d11_sharing, HandOver),
    WINDOWS_ONLY(clEnqueueReleaseD3D11ObjectsKHR, cl_khr_d3d11_sharing, HandOver),
    WINDOWS_ONLY(clGetDeviceIDsFromDX9MediaAdapterKHR, cl_khr_dx9_media_sharing, ListMediaDevices),
    WINDOWS_ONLY(clEnqueueAcquireDX9MediaSurfacesKHR, cl_khr_dx9_media_sharing, HandOver),
    WINDOWS_ONLY(clEnqueueReleaseDX9MediaSurfacesKHR, cl_khr_dx9_media_sharing, HandOver),
};

}  // namespace

struct DispatchTable {
  DispatchTable() {
    for (const Entry& entry : entries) slots[entry.slot] = entry.function;
    // No loader calls these two. The tag in their place offers it version 2 of cl_khr_icd.
    for (const size_t slot : {SLOT(clGetPlatformIDs), SLOT(clUnloadCompiler)})
      slots[slot] = reinterpret_cast<void*>(CL_ICD2_TAG_KHR);
    // For objects that are made before a loader has given its data, and later passed to one.
    Handle::loaderDataOfPlatform = slots;
  }

  void* slots[slotOfVersion31 + 1] = {};
};

const DispatchTable dispatchTable;

void* ownLoaderData() { return const_cast<void**>(dispatchTable.slots); }

void* findDispatchEntry(std::string_view name) {
  const Entry* found = std::ranges::find(entries, name, &Entry::name);
  return found == std::end(entries) ? nullptr : found->function;
}

}  // namespace weft
