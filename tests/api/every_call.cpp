#include "every_call.h"

#include <CL/cl_gl.h>

#define ADD(function, ...) add(#function, function, __VA_ARGS__)

namespace weft::test {
namespace {

template <class T>
constexpr cl_int invalidCode = CL_SUCCESS;
// clang-format off
template <> constexpr cl_int invalidCode<cl_platform_id> = CL_INVALID_PLATFORM;
template <> constexpr cl_int invalidCode<cl_device_id> = CL_INVALID_DEVICE;
template <> constexpr cl_int invalidCode<cl_context> = CL_INVALID_CONTEXT;
template <> constexpr cl_int invalidCode<cl_command_queue> = CL_INVALID_COMMAND_QUEUE;
template <> constexpr cl_int invalidCode<cl_mem> = CL_INVALID_MEM_OBJECT;
template <> constexpr cl_int invalidCode<cl_sampler> = CL_INVALID_SAMPLER;
template <> constexpr cl_int invalidCode<cl_program> = CL_INVALID_PROGRAM;
template <> constexpr cl_int invalidCode<cl_kernel> = CL_INVALID_KERNEL;
template <> constexpr cl_int invalidCode<cl_event> = CL_INVALID_EVENT;
template <> constexpr cl_int invalidCode<cl_semaphore_khr> = CL_INVALID_SEMAPHORE_KHR;
template <> constexpr cl_int invalidCode<cl_command_buffer_khr> = CL_INVALID_COMMAND_BUFFER_KHR;
template <> constexpr cl_int invalidCode<cl_mutable_command_khr> = CL_INVALID_MUTABLE_COMMAND_KHR;
// clang-format on

template <class T>
void noteSlot(const T& argument, Call& call) {
  if constexpr (invalidCode<T> != CL_SUCCESS)
    call.slots.push_back({reinterpret_cast<void**>(const_cast<T*>(&argument)), invalidCode<T>});
}

template <class T>
  requires(invalidCode<T> != CL_SUCCESS)
void noteSlot(const T* const& list, Call& call) {
  if (list) noteSlot(*list, call);
}

void discard(cl_context made) { ContextHandle{made}; }
void discard(cl_command_queue made) { QueueHandle{made}; }
void discard(cl_mem made) { MemHandle{made}; }
void discard(cl_sampler made) { SamplerHandle{made}; }
void discard(cl_program made) { ProgramHandle{made}; }
void discard(cl_kernel made) { KernelHandle{made}; }
void discard(cl_event made) { EventHandle{made}; }
void discard(cl_semaphore_khr made) { SemaphoreHandle{made}; }
void discard(cl_command_buffer_khr made) { CommandBufferHandle{made}; }
void discard(void*) {}

constexpr size_t origin[3] = {};
constexpr size_t region[] = {1, 1, 1};
constexpr auto ignore = [](auto...) {};

}  // namespace

template <class Result, class... Parameters, class... Given>
Call& EveryCall::add(const char* name, Result (*function)(Parameters...), const Given&... given) {
  constexpr size_t count = sizeof...(Parameters);
  const auto arguments = std::make_shared<std::tuple<Parameters...>>();
  [&]<size_t... I>(std::index_sequence<I...>) {
    ((std::get<I>(*arguments) = given), ...);
  }(std::index_sequence_for<Given...>());

  Call& call = calls.emplace_back(name);
  std::apply([&](const auto&... argument) { (noteSlot(argument, call), ...); }, *arguments);
  if constexpr ((std::is_same_v<Parameters, cl_event*> || ...) && count > 2) {
    constexpr size_t waitList = count - (std::is_pointer_v<Result> ? 3 : 2);
    std::get<waitList - 1>(*arguments) = 1;
    std::get<waitList>(*arguments) = &listedEvent_;
    call.slots.push_back({reinterpret_cast<void**>(&listedEvent_), CL_INVALID_EVENT_WAIT_LIST});
  }
  call.make = [function, arguments] {
    if constexpr (std::is_pointer_v<Result>) {
      cl_int status = CL_SUCCESS;
      std::get<count - 1>(*arguments) = &status;
      const Result made = std::apply(function, *arguments);
      EXPECT_EQ(made == nullptr, status != CL_SUCCESS);
      discard(made);
      return status;
    } else {
      return std::apply(function, *arguments);
    }
  };
  return call;
}

EveryCall::EveryCall() {
  check(clSetUserEventStatus(event, CL_COMPLETE));
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer.address()));
  check(clSetKernelArg(kernel, 1, sizeof(cl_sampler), sampler.address()));
  check(clCompileProgram(compiled_, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  addPlatformCalls();
  addQueueAndEventCalls();
  addBufferCalls();
  addImageCalls();
  addSharedMemoryCalls();
  addProgramCalls();
  addKernelCalls();
  addSemaphoreCalls();
  addRecordingCalls();
  addCommandBufferCalls();
  addGlCalls();
}

// Here and below, each retain is followed by the release that undoes it.
void EveryCall::addPlatformCalls() {
  static constexpr cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  static cl_uint count = 0;
  ADD(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS);
  ADD(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  ADD(clUnloadPlatformCompiler, platform);
  ADD(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  ADD(clGetHostTimer, device, hostBytes_.data());
  ADD(clGetDeviceAndHostTimer, device, hostBytes_.data(), hostBytes_.data());
  if (info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS) > 1)
    ADD(clCreateSubDevices, device, +equally, 0, nullptr, &count);
  ADD(clRetainDevice, device);
  ADD(clReleaseDevice, device);
  ADD(clCreateContext, nullptr, 1, &listedDevice_);
  ADD(clGetContextInfo, context, CL_CONTEXT_DEVICES);
  ADD(clSetContextDestructorCallback, context, ignore);
  ADD(clRetainContext, context);
  ADD(clReleaseContext, context);
}

void EveryCall::addQueueAndEventCalls() {
  ADD(clCreateCommandQueue, context, device);
  ADD(clCreateCommandQueueWithProperties, context, device);
  ADD(clCreateCommandQueueWithPropertiesKHR, context, device);
  ADD(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
  ADD(clSetCommandQueueProperty, queue).usualStatus = CL_INVALID_OPERATION;
  ADD(clSetDefaultDeviceCommandQueue, context, device, deviceQueue_);
  ADD(clFlush, queue);
  ADD(clFinish, queue);
  ADD(clRetainCommandQueue, queue);
  ADD(clReleaseCommandQueue, queue);

  ADD(clEnqueueBarrier, queue);
  ADD(clEnqueueBarrierWithWaitList, queue);
  ADD(clEnqueueMarker, queue, nullptr).usualStatus = CL_INVALID_VALUE;
  ADD(clEnqueueMarkerWithWaitList, queue);
  ADD(clEnqueueWaitForEvents, queue, 1, &listedEvent_);
  ADD(clCreateUserEvent, context);
  ADD(clSetUserEventStatus, event).usualStatus = CL_INVALID_OPERATION;
  ADD(clSetEventCallback, event, CL_COMPLETE, ignore);
  ADD(clWaitForEvents, 1, &listedEvent_);
  ADD(clGetEventInfo, event, CL_EVENT_CONTEXT);
  ADD(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END).usualStatus =
      CL_PROFILING_INFO_NOT_AVAILABLE;
  ADD(clRetainEvent, event);
  ADD(clReleaseEvent, event);
}

void EveryCall::addBufferCalls() {
  static constexpr cl_buffer_region part = {0, 8};
  void* host = hostBytes_.data();
  ADD(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 8, host);
  ADD(clCreateBufferWithProperties, context, nullptr, 0, 1 << 20);
  ADD(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
  ADD(clCreatePipe, context, 0, 4, 4);
  ADD(clGetPipeInfo, pipe_, CL_PIPE_PACKET_SIZE);
  ADD(clGetMemObjectInfo, buffer, CL_MEM_PROPERTIES);
  ADD(clSetMemObjectDestructorCallback, buffer, ignore);
  ADD(clRetainMemObject, buffer);
  ADD(clReleaseMemObject, buffer);

  ADD(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, 8, host);
  ADD(clEnqueueWriteBuffer, queue, buffer, CL_FALSE, 0, 8, host);
  ADD(clEnqueueCopyBuffer, queue, buffer, otherBuffer, 0, 0, 8);
  ADD(clEnqueueFillBuffer, queue, buffer, host, 128, 0, 128);
  ADD(clEnqueueReadBufferRect, queue, buffer, CL_TRUE, +origin, +origin, +region, 0, 0, 0, 0, host);
  ADD(clEnqueueWriteBufferRect, queue, buffer, CL_TRUE, +origin, +origin, +region, 0, 0, 0, 0,
      host);
  ADD(clEnqueueCopyBufferRect, queue, buffer, otherBuffer, +origin, +origin, +region);
  ADD(clEnqueueMigrateMemObjects, queue, 1, &listedBuffer_);
  ADD(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8);
  void* mapped =
      create(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0, nullptr, nullptr);
  ADD(clEnqueueUnmapMemObject, queue, buffer, mapped);
}

void EveryCall::addImageCalls() {
  static constexpr cl_image_desc row = {CL_MEM_OBJECT_IMAGE1D, 4};
  void* host = hostBytes_.data();
  ADD(clCreateImage, context, 0, &format, &row);
  ADD(clCreateImageWithProperties, context, nullptr, 0, &format, &row);
  ADD(clCreateImage2D, context, 0, &format, 2, 2);
  ADD(clCreateImage3D, context, 0, &format, 2, 2, 2);
  ADD(clGetSupportedImageFormats, context, 0, CL_MEM_OBJECT_IMAGE2D);
  ADD(clGetImageRequirementsInfoEXT, context, nullptr, 0, &format, &row,
      CL_IMAGE_REQUIREMENTS_SIZE_EXT);
  ADD(clGetImageInfo, image, CL_IMAGE_FORMAT);
  ADD(clEnqueueReadImage, queue, image, CL_TRUE, +origin, +region, 0, 0, host);
  ADD(clEnqueueWriteImage, queue, image, CL_TRUE, +origin, +region, 0, 0, host);
  ADD(clEnqueueFillImage, queue, image, host, +origin, +region);
  ADD(clEnqueueCopyImage, queue, image, otherImage, +origin, +origin, +region);
  ADD(clEnqueueCopyImageToBuffer, queue, image, buffer, +origin, +region);
  ADD(clEnqueueCopyBufferToImage, queue, buffer, image, 0, +origin, +region);
  ADD(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, +origin, +region, hostBytes_.data());

  ADD(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
  ADD(clCreateSamplerWithProperties, context);
  ADD(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES);
  ADD(clRetainSampler, sampler);
  ADD(clReleaseSampler, sampler);
}

void EveryCall::addSharedMemoryCalls() {
  static cl_ulong word = 0;
  static const void* words[] = {&word};
  void* host = hostBytes_.data();
  ADD(clEnqueueSVMMemcpy, queue, CL_TRUE, host, &word, 8);
  ADD(clEnqueueSVMMemFill, queue, host, &word, 8, 8);
  ADD(clEnqueueSVMMap, queue, CL_TRUE, CL_MAP_READ, host, 8);
  ADD(clEnqueueSVMUnmap, queue, host);
  ADD(clEnqueueSVMMigrateMem, queue, 1, +words);
  ADD(clEnqueueSVMFree, queue, 1, const_cast<void**>(words), ignore);

  void* unified = create(clHostMemAllocINTEL, context, nullptr, 64, 0);
  ADD(clHostMemAllocINTEL, context, nullptr, 8);
  ADD(clDeviceMemAllocINTEL, context, device, nullptr, 8);
  ADD(clSharedMemAllocINTEL, context, device, nullptr, 8);
  ADD(clMemFreeINTEL, context);
  ADD(clMemBlockingFreeINTEL, context);
  ADD(clGetMemAllocInfoINTEL, context, unified, CL_MEM_ALLOC_SIZE_INTEL);
  ADD(clSetKernelArgMemPointerINTEL, kernel, 0, unified);
  ADD(clSetKernelArgDevicePointerEXT, kernel);
  ADD(clEnqueueMemFillINTEL, queue, unified, &word, 8, 8);
  ADD(clEnqueueMemcpyINTEL, queue, CL_TRUE, unified, &word, 8);
  ADD(clEnqueueMigrateMemINTEL, queue, unified, 8, CL_MIGRATE_MEM_OBJECT_HOST);
  ADD(clEnqueueMemAdviseINTEL, queue, unified, 8);
}

void EveryCall::addProgramCalls() {
  static const char* text = source;
  static size_t size = 0;
  static const unsigned char* bytes = nullptr;
  size = binary_.size();
  bytes = reinterpret_cast<const unsigned char*>(binary_.data());
  ADD(clCreateProgramWithSource, context, 1, &text);
  ADD(clCreateProgramWithBinary, context, 1, &listedDevice_, &size, &bytes);
  ADD(clCreateProgramWithBuiltInKernels, context, 1, &listedDevice_, +"k").usualStatus =
      CL_INVALID_VALUE;
  ADD(clCreateProgramWithIL, context).usualStatus = CL_INVALID_VALUE;
  ADD(clCreateProgramWithILKHR, context).usualStatus = CL_INVALID_VALUE;
  ADD(clBuildProgram, unbuilt_, 1, &listedDevice_);
  ADD(clCompileProgram, unbuilt_, 1, &listedDevice_, +"", 1, &listedProgram_, &text);
  ADD(clLinkProgram, context, 1, &listedDevice_, +"", 1, &listedProgram_);
  ADD(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  ADD(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
  ADD(clSetProgramReleaseCallback, program).usualStatus = CL_INVALID_OPERATION;
  ADD(clSetProgramSpecializationConstant, program).usualStatus = CL_INVALID_PROGRAM;
  ADD(clRetainProgram, program);
  ADD(clReleaseProgram, program);
}

void EveryCall::addKernelCalls() {
  static constexpr cl_bool yes = CL_TRUE;
  ADD(clCreateKernel, program, +"k");
  ADD(clCreateKernelsInProgram, program);
  ADD(clCloneKernel, kernel);
  ADD(clSetKernelArgSVMPointer, kernel, 0, hostBytes_.data());
  ADD(clSetKernelArg, kernel, 0, sizeof(cl_mem), buffer.address());
  ADD(clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof yes, &yes);
  ADD(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  ADD(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME);
  ADD(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  ADD(clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS);
  ADD(clGetKernelSuggestedLocalWorkSize, queue, kernel, 1, nullptr, +region, hostBytes_.data());
  ADD(clGetKernelSuggestedLocalWorkSizeKHR, queue, kernel, 1, nullptr, +region, hostBytes_.data());
  ADD(clEnqueueNDRangeKernel, queue, kernel, 1, nullptr, +region);
  ADD(clEnqueueTask, queue, kernel);
  ADD(clEnqueueNativeKernel, queue, ignore, hostBytes_.data(), 8);
  ADD(clRetainKernel, kernel);
  ADD(clReleaseKernel, kernel);
}

void EveryCall::addSemaphoreCalls() {
  // No wait of a test is then left without its signal.
  for (int i = 0; i < 64; ++i)
    check(
        clEnqueueSignalSemaphoresKHR(queue, 1, semaphore.address(), nullptr, 0, nullptr, nullptr));
  ADD(clCreateSemaphoreWithPropertiesKHR, context, +binarySemaphore);
  ADD(clEnqueueSignalSemaphoresKHR, queue, 1, &listedSemaphore_);
  ADD(clEnqueueWaitSemaphoresKHR, queue, 1, &listedSemaphore_);
  ADD(clGetSemaphoreInfoKHR, semaphore, CL_SEMAPHORE_PROPERTIES_KHR);
  Call& exporting = ADD(clGetSemaphoreHandleForTypeKHR, semaphore);
  exporting.usualStatus = CL_INVALID_VALUE;
  exporting.slots.pop_back();  // No device could export it.
  ADD(clRetainSemaphoreKHR, semaphore);
  ADD(clReleaseSemaphoreKHR, semaphore);
}

// The queue of such a call has to be NULL, so it is no slot.
#define ADD_RECORDING(function, ...)                                      \
  do {                                                                    \
    LOOK_UP(function);                                                    \
    Call& call = ADD(function, recording, nullptr, nullptr, __VA_ARGS__); \
    call.slots.erase(call.slots.begin() + 1);                             \
  } while (false)

void EveryCall::addRecordingCalls() {
  static cl_ulong word = 0;
  static cl_mutable_command_khr launch = nullptr;
  void* host = hostBytes_.data();
  ADD_RECORDING(clCommandBarrierWithWaitListKHR, 0);
  ADD_RECORDING(clCommandCopyBufferKHR, buffer, otherBuffer, 0, 0, 8);
  ADD_RECORDING(clCommandCopyBufferRectKHR, buffer, otherBuffer, +origin, +origin, +region);
  ADD_RECORDING(clCommandCopyBufferToImageKHR, buffer, image, 0, +origin, +region);
  ADD_RECORDING(clCommandCopyImageKHR, image, otherImage, +origin, +origin, +region);
  ADD_RECORDING(clCommandCopyImageToBufferKHR, image, buffer, +origin, +region);
  ADD_RECORDING(clCommandFillBufferKHR, buffer, host, 128, 0, 128);
  ADD_RECORDING(clCommandFillImageKHR, image, host, +origin, +region);
  ADD_RECORDING(clCommandSVMMemcpyKHR, host, &word, 8);
  ADD_RECORDING(clCommandSVMMemFillKHR, host, &word, 8, 8);
  ADD_RECORDING(clCommandNDRangeKernelKHR, kernel, 1, nullptr, +region, nullptr, 0, nullptr,
                nullptr, &launch);
}

void EveryCall::addCommandBufferCalls() {
  static constexpr cl_properties isMutable[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                                CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
  LOOK_UP(clCommandNDRangeKernelKHR);
  LOOK_UP(clUpdateMutableCommandsKHR);
  finalized_ = create(clCreateCommandBufferKHR, 1, queue.address(), +isMutable);
  check(clCommandNDRangeKernelKHR(finalized_, nullptr, nullptr, kernel, 1, nullptr, region, nullptr,
                                  0, nullptr, nullptr, &update_.command));
  check(clFinalizeCommandBufferKHR(finalized_));

  ADD(clCreateCommandBufferKHR, 1, &listedQueue_, +isMutable);
  ADD(clFinalizeCommandBufferKHR, finalized_).usualStatus = CL_INVALID_OPERATION;
  noteSlot(listedQueue_, ADD(clEnqueueCommandBufferKHR, 1, &listedQueue_, finalized_));
  noteSlot(update_.command,
           ADD(clUpdateMutableCommandsKHR, finalized_, 1, &DispatchConfig::type, &listedUpdate_));
  ADD(clGetMutableCommandInfoKHR, update_.command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR);
  ADD(clGetCommandBufferInfoKHR, finalized_, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR);
  ADD(clRetainCommandBufferKHR, finalized_);
  ADD(clReleaseCommandBufferKHR, finalized_);
}

// The context has no GL, so these get no further than their first handle. tests/gl goes on.
void EveryCall::addGlCalls() {
  const size_t first = calls.size();
  ADD(clCreateFromGLBuffer, context);
  ADD(clCreateFromGLRenderbuffer, context);
  ADD(clCreateFromGLTexture, context);
  ADD(clCreateFromGLTexture2D, context);
  ADD(clCreateFromGLTexture3D, context);
  ADD(clCreateEventFromGLsyncKHR, context);
  ADD(clEnqueueAcquireGLObjects, queue).slots.resize(1);
  ADD(clEnqueueReleaseGLObjects, queue).slots.resize(1);
  for (Call& call : std::span(calls).subspan(first)) call.usualStatus = CL_INVALID_CONTEXT;
  ADD(clGetGLObjectInfo, buffer).usualStatus = CL_INVALID_GL_OBJECT;
  ADD(clGetGLTextureInfo, buffer).usualStatus = CL_INVALID_GL_OBJECT;
}

}  // namespace weft::test
