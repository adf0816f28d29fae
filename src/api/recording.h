// What the calls that record a command have in common.
#pragma once

#include "api/command_buffer_calls.h"
#include "runtime/commands/command_buffer.h"

namespace weft {

// The parameters that each of them starts and ends with.
struct Recording {
  // Checks all but `properties` and `mutableHandle`, which depend on the command.
  CommandBuffer& checkedBuffer() const;

  cl_command_buffer_khr buffer;
  cl_command_queue queue;
  const cl_properties* properties;
  cl_uint waitCount;
  const cl_sync_point_khr* waitList;
  cl_sync_point_khr* syncPoint;
  cl_mutable_command_khr* mutableHandle;
};

// Whether a value of cl_mutable_dispatch_asserts_khr promises that no update adds work-groups.
bool checkedGroupPromise(cl_bitfield asserts);

}  // namespace weft
