// Creating, finalizing and enqueuing command buffers, and asking about them.
#include "runtime/commands/command_buffer.h"

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/parameters.h"
#include "api/property_list.h"
#include "api/recording.h"
#include "api/submit.h"

using namespace weft;

namespace {

// Replays may always overlap, so CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR changes nothing.
CommandBuffer::Options checkedOptions(const cl_properties* properties) {
  constexpr cl_bitfield knownFlags =
      CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR;
  CommandBuffer::Options options;
  options.properties =
      readProperties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
        if (name == CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR) {
          options.promisesNoMoreGroups = checkedGroupPromise(value);
          return;
        }
        require(name == CL_COMMAND_BUFFER_FLAGS_KHR, CL_INVALID_VALUE,
                "properties has the unknown name {:#x}", name);
        checkKnownBits("CL_COMMAND_BUFFER_FLAGS_KHR", value, knownFlags);
        options.isMutable = value & CL_COMMAND_BUFFER_MUTABLE_KHR;
      });
  return options;
}

Queue& checkedReplayQueue(const CommandBuffer& buffer, cl_uint count,
                          const cl_command_queue* queues) {
  checkedList("num_queues", count, "queues", queues);
  require(count <= 1, CL_INVALID_VALUE, "num_queues is {}, and command_buffer has one queue",
          count);
  if (!queues) return buffer.queue();
  auto& queue = checkedIn<Queue>(buffer.context(), queues[0], "queues[0]");
  require(&queue.device() == &buffer.queue().device(), CL_INVALID_DEVICE,
          "queues[0] has another device than the queue that command_buffer was created with");
  return queue;
}

cl_command_buffer_state_khr stateValue(CommandBuffer::State state) {
  if (state == CommandBuffer::State::recording) return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
  return state == CommandBuffer::State::executable ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                                   : CL_COMMAND_BUFFER_STATE_FINALIZED_KHR;
}

}  // namespace

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint count, const cl_command_queue* queues,
                                               const cl_command_buffer_properties_khr* properties,
                                               cl_int* errorCode) {
  return apiCreate(count > 0 && queues ? queues[0] : nullptr, errorCode, [&] {
    require(count == 1, CL_INVALID_VALUE, "num_queues is {}, and must be 1", count);
    require(queues, CL_INVALID_VALUE, "queues is NULL");
    auto& queue = checked<Queue>(queues[0], "queues[0]");
    return make<CommandBuffer>(queue, checkedOptions(properties));
  });
}

cl_int clRetainCommandBufferKHR(cl_command_buffer_khr buffer) {
  return apiCall(buffer, [&] { retainHandle<CommandBuffer>(buffer); });
}

cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr buffer) {
  return apiCall(buffer, [&] { releaseHandle<CommandBuffer>(buffer); });
}

cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr buffer) {
  return apiCall(buffer, [&] { checked<CommandBuffer>(buffer).finalize(); });
}

cl_int clEnqueueCommandBufferKHR(cl_uint count, cl_command_queue* queues,
                                 cl_command_buffer_khr handle, cl_uint numEvents,
                                 const cl_event* waitList, cl_event* event) {
  return apiCall(handle, [&] {
    auto& buffer = checked<CommandBuffer>(handle);
    submit(buffer.makeReplay(checkedReplayQueue(buffer, count, queues)),
           {numEvents, waitList, event});
  });
}

cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr handle, cl_command_buffer_info_khr name,
                                 size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(handle, [&] {
    const CommandBuffer& buffer = checked<CommandBuffer>(handle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return answer.set<cl_uint>(1);
      case CL_COMMAND_BUFFER_QUEUES_KHR: return answer.set<cl_command_queue>(&buffer.queue());
      case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return answer.set<cl_uint>(buffer.applicationCount());
      case CL_COMMAND_BUFFER_STATE_KHR: return answer.set<cl_uint>(stateValue(buffer.state()));
      case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return answer.setArray(buffer.options().properties);
      case CL_COMMAND_BUFFER_CONTEXT_KHR: return answer.set<cl_context>(&buffer.context());
      default: rejectQuery(name);
    }
  });
}
