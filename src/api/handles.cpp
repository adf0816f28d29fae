// The sentences for handles that are refused.
#include "api/handles.h"

#include <CL/cl_ext.h>

namespace weft {

const KindDescription& describe(ObjectKind kind) {
  static constexpr KindDescription inOrderOfKind[] = {
      {CL_INVALID_VALUE, "object", "a released object"},
      {CL_INVALID_PLATFORM, "platform", "a platform"},
      {CL_INVALID_DEVICE, "device", "a device"},
      {CL_INVALID_CONTEXT, "context", "a context"},
      {CL_INVALID_COMMAND_QUEUE, "command_queue", "a host queue"},
      {CL_INVALID_MEM_OBJECT, "memobj", "a memory object"},
      {CL_INVALID_SAMPLER, "sampler", "a sampler"},
      {CL_INVALID_PROGRAM, "program", "a program"},
      {CL_INVALID_KERNEL, "kernel", "a kernel"},
      {CL_INVALID_EVENT, "event", "an event"},
      {CL_INVALID_SEMAPHORE_KHR, "sema_object", "a semaphore"},
      {CL_INVALID_COMMAND_BUFFER_KHR, "command_buffer", "a command buffer"},
      {CL_INVALID_MUTABLE_COMMAND_KHR, "command", "a mutable command"},
      {CL_INVALID_COMMAND_QUEUE, "command_queue", "a device queue"},
  };
  const auto index = static_cast<size_t>(kind);
  return inOrderOfKind[index < std::size(inOrderOfKind) ? index : 0];
}

void rejectHandle(const Handle* handle, ObjectKind expected, const char* argument, cl_int code,
                  const char* noun) {
  const KindDescription& usual = describe(expected);
  if (!argument) argument = usual.argument;
  if (!code) code = usual.invalidCode;
  require(handle != nullptr, code, "{} is NULL", argument);
  require(handle->isLive(), code, "{} has been released, or is not one of Weft's objects",
          argument);
  if (noun) fail(code, "{} is {}, but not {}", argument, usual.noun, noun);
  fail(code, "{} is {}, not {}", argument, describe(handle->kind).noun, usual.noun);
}

void rejectContext(ObjectKind kind, const char* argument) {
  fail(CL_INVALID_CONTEXT, "{} belongs to another context",
       argument ? argument : describe(kind).argument);
}

Device& checkedDeviceOf(const Context& context, cl_device_id handle, const char* argument) {
  auto& device = checked<Device>(handle, argument);
  require(context.hasDevice(device), CL_INVALID_DEVICE, "{} is not one of the context's devices",
          argument);
  return device;
}

}  // namespace weft
