// The table through which a loader calls the driver. No entry is null.
#include "dispatch_table.h"

#include "absent_extensions.h"
#include "dispatch_entry.h"
#include "support/system.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

#define ABSENT(name, extension, code) \
  DispatchEntry(#name, SLOT(name), untyped<TYPE(name)>(refuse<#name, #extension, code>))

// Placed by position, since headers from before OpenCL 3.1 end one entry earlier.
constexpr size_t slotOfVersion31 = SLOT(clSetContextDestructorCallback) + 1;

const DispatchEntry entries[] = {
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
};

void* findIn(std::span<const DispatchEntry> list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &DispatchEntry::name);
  return found == list.end() ? nullptr : found->function;
}

}  // namespace

struct DispatchTable {
  DispatchTable() {
    for (const DispatchEntry& entry : entries) slots[entry.slot] = entry.function;
    for (const DispatchEntry& entry : direct3dEntries()) slots[entry.slot] = entry.function;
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
  void* function = findIn(entries, name);
  return function ? function : findIn(direct3dEntries(), name);
}

void* findDirect3dFunction(std::string_view name) {
  return isWindows ? findIn(direct3dEntries(), name) : nullptr;
}

}  // namespace weft
