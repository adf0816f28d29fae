#include "runtime/commands/native_kernel.h"

#include <cstring>

#include "exec/unwritten_bytes.h"

namespace weft {

Ref<Command> launchNativeKernel(Queue& queue, void(CL_CALLBACK* function)(void*),
                                std::span<const std::byte> arguments,
                                std::vector<NativeBuffer> buffers) {
  Storage copy = arguments.empty() ? Storage() : Storage(arguments.size());
  std::ranges::copy(arguments, copy.bytes().begin());
  for (const auto& [buffer, offset] : buffers) {
    const void* address = buffer ? buffer->data() : nullptr;
    std::memcpy(&copy.bytes()[offset], &address, sizeof address);
    if (buffer) noteWritten(buffer->data(), buffer->size());
  }
  MemoryUse use{};
  if (queue.context().svm().hasHadUnified()) use.addPointersIn(copy.bytes());
  for (const auto& [buffer, offset] : buffers) use.addOriginalOf(buffer.get());
  auto work = [&queue, function, copy = std::move(copy), buffers = std::move(buffers)] {
    queue.device().executor().runHere([&] { function(copy.bytes().data()); });
  };
  Ref<Command> command = makeCommand(queue, CL_COMMAND_NATIVE_KERNEL, std::move(work));
  command->memoryUse().add(use);
  return command;
}

}  // namespace weft
