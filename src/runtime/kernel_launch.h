// The command that runs a kernel over an NDRange.
#pragma once

#include "runtime/command.h"
#include "runtime/kernel.h"

namespace weft {

// Checked, and not empty. Unused dimensions have size 1 and offset 0.
struct NDRange {
  uint32_t dimensions;
  Size3 globalOffset = {0, 0, 0};
  Size3 globalSize = {1, 1, 1};
  Size3 localSize = {1, 1, 1};
};

// Takes the arguments as they are now, and generates the code if it is the first such launch.
Ref<Command> launchKernel(Queue& queue, cl_command_type type, const Kernel& kernel,
                          const NDRange& range);
// The same for a command buffer. The arguments of `kernel` must not change afterwards.
Ref<Command> recordKernel(Queue& queue, Kernel& kernel, const NDRange& range);

}  // namespace weft
