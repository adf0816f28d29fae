// The command that runs a kernel over an NDRange.
#pragma once

#include "runtime/commands/command.h"
#include "runtime/launch/nd_range.h"
#include "runtime/objects/kernel.h"

namespace weft {

// Takes the arguments as they are now, and generates the code if it is the first such launch.
Ref<Command> launchKernel(Queue& queue, cl_command_type type, const Kernel& kernel,
                          const NDRange& range);
// The same for a command buffer.
Ref<Command> recordKernel(Queue& queue, const Kernel& kernel, const NDRange& range);

}  // namespace weft
