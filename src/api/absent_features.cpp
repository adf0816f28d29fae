// The optional parts of the core API that the device does not have.
#include "api/boundary.h"
#include "api/handles.h"
#include "runtime/queue.h"

using namespace weft;

cl_mem clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                    cl_int* errorCode) {
  return apiCreate(context, errorCode, [&]() -> cl_mem {
    checked<Context>(context);
    fail(CL_INVALID_OPERATION, "no device in context supports pipes");
  });
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info, size_t, void*, size_t*) {
  return apiCall(pipe, [] { fail(CL_INVALID_MEM_OBJECT, "pipe is not a pipe: Weft has none"); });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue) {
  return apiCall(context, [&] {
    checkedDeviceOf(checked<Context>(context), device);
    fail(CL_INVALID_OPERATION, "device has no queues of its own");
  });
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties, cl_bool,
                                 cl_command_queue_properties*) {
  return apiCall(queue, [&] {
    checked<Queue>(queue);
    fail(CL_INVALID_OPERATION, "the properties of command_queue are fixed when it is created");
  });
}
