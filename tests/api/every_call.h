// A call of every entry point that takes a handle, with good arguments.
#pragma once

#include <array>
#include <functional>

#include "support/device_queue.h"
#include "support/extension_calls.h"
#include "support/fixture.h"

namespace weft::test {

struct Call {
  // Where the call takes a handle from: an argument, or the one entry of a list.
  struct Slot {
    void** handle;
    cl_int invalidCode;
  };

  std::string name;
  std::function<cl_int()> make;  // Releases what the call creates.
  std::vector<Slot> slots;
  cl_int usualStatus = CL_SUCCESS;
};

class EveryCall : public Fixture {
 protected:
  EveryCall();

  static constexpr const char* source = "kernel void k(global int* a, sampler_t s) {}";
  static constexpr cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  static constexpr cl_properties binarySemaphore[] = {CL_SEMAPHORE_TYPE_KHR,
                                                      CL_SEMAPHORE_TYPE_BINARY_KHR, 0};

  MemHandle buffer = createBuffer(1024);
  MemHandle otherBuffer = createBuffer(1024);
  MemHandle image = create(clCreateImage2D, context, 0, &format, 4, 4, 0, nullptr);
  MemHandle otherImage = create(clCreateImage2D, context, 0, &format, 4, 4, 0, nullptr);
  SamplerHandle sampler = create(clCreateSamplerWithProperties, context, nullptr);
  ProgramHandle program = buildProgram(source, "-cl-kernel-arg-info");
  KernelHandle kernel = create(clCreateKernel, program, "k");
  EventHandle event = create(clCreateUserEvent, context);
  SemaphoreHandle semaphore = create(clCreateSemaphoreWithPropertiesKHR, context, +binarySemaphore);
  CommandBufferHandle recording = create(clCreateCommandBufferKHR, 1, queue.address(), nullptr);
  std::vector<Call> calls;

 private:
  // `given` are the first arguments. The rest are zero, but for a wait list and errcode_ret.
  template <class Result, class... Parameters, class... Given>
  Call& add(const char* name, Result (*function)(Parameters...), const Given&... given);

  void addPlatformCalls();
  void addQueueAndEventCalls();
  void addBufferCalls();
  void addImageCalls();
  void addSharedMemoryCalls();
  void addProgramCalls();
  void addKernelCalls();
  void addSemaphoreCalls();
  void addRecordingCalls();
  void addCommandBufferCalls();
  void addGlCalls();

  QueueHandle deviceQueue_ = deviceQueueOf(*this);
  MemHandle pipe_ = create(clCreatePipe, context, 0, 4, 4, nullptr);
  ProgramHandle unbuilt_ = createProgram(source);
  ProgramHandle compiled_ = createProgram(source);
  std::string binary_ = binaryOf(program);
  std::array<cl_ulong, 128> hostBytes_{};
  CommandBufferHandle finalized_;
  DispatchConfig update_{};
  const void* listedUpdate_ = &update_;
  cl_device_id listedDevice_ = device;
  cl_command_queue listedQueue_ = queue;
  cl_semaphore_khr listedSemaphore_ = semaphore;
  cl_event listedEvent_ = event;
  cl_mem listedBuffer_ = buffer;
  cl_program listedProgram_ = compiled_;
};

}  // namespace weft::test
