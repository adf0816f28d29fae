// Pipes.
#include "runtime/memory/pipe.h"

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"

using namespace weft;

cl_mem clCreatePipe(cl_context contextHandle, cl_mem_flags flags, cl_uint packetBytes,
                    cl_uint capacity, const cl_pipe_properties* properties, cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    constexpr cl_mem_flags allowed = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    auto& context = checked<Context>(contextHandle);
    require(!(flags & ~allowed), CL_INVALID_VALUE,
            "flags has {:#x}, and a pipe takes only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS",
            flags & ~allowed);
    require(!properties, CL_INVALID_VALUE, "properties is not NULL");
    require(packetBytes > 0 && packetBytes <= limits::pipePacketBytes, CL_INVALID_PIPE_SIZE,
            "pipe_packet_size is {}, and not between 1 and {}", packetBytes,
            limits::pipePacketBytes);
    require(capacity > 0, CL_INVALID_PIPE_SIZE, "pipe_max_packets is 0");
    require(PipeRing::bytesFor(packetBytes, capacity) <= Device::maxAllocationBytes(),
            CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "{} packets of {} bytes take more than CL_DEVICE_MAX_MEM_ALLOC_SIZE", capacity,
            packetBytes);
    return make<Pipe>(context, flags ? flags : allowed, packetBytes, capacity);
  });
}

cl_int clGetPipeInfo(cl_mem pipeHandle, cl_pipe_info name, size_t capacity, void* value,
                     size_t* sizeResult) {
  return apiCall(pipeHandle, [&] {
    const auto& pipe = checked<Pipe>(pipeHandle, "pipe");
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_PIPE_PACKET_SIZE: return answer.set<cl_uint>(pipe.packetBytes());
      case CL_PIPE_MAX_PACKETS: return answer.set<cl_uint>(pipe.capacity());
      case CL_PIPE_PROPERTIES: return answer.setBytes(nullptr, 0);
      default: rejectQuery(name);
    }
  });
}
