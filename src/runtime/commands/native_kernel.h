// The command that runs a function of the application's, on the device's CPUs.
#pragma once

#include "runtime/commands/command.h"
#include "runtime/memory/buffer.h"

namespace weft {

struct NativeBuffer {
  Ref<Buffer> buffer;  // May be null.
  size_t offset;       // Of the place in the arguments that gets its address.
};

// `function` gets a copy of the arguments as they are now, or null if there are none.
Ref<Command> launchNativeKernel(Queue& queue, void(CL_CALLBACK* function)(void*),
                                std::span<const std::byte> arguments,
                                std::vector<NativeBuffer> buffers);

}  // namespace weft
