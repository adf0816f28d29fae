#include "runtime/objects/default_queues.h"

#include "runtime/objects/device_queue.h"

namespace weft {

DeviceQueue* DefaultQueues::find(const Device& device) const {
  const auto found = std::ranges::find(queues_, &device,
                                       [](const DeviceQueue* queue) { return &queue->device(); });
  return found == queues_.end() ? nullptr : *found;
}

cl_command_queue DefaultQueues::of(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  return find(device);
}

void DefaultQueues::replace(DeviceQueue& queue) {
  const std::scoped_lock lock(mutex_);
  std::erase(queues_, find(queue.device()));
  queues_.push_back(&queue);
}

cl_command_queue DefaultQueues::obtain(DeviceQueue& candidate) {
  const std::scoped_lock lock(mutex_);
  DeviceQueue* queue = find(candidate.device());
  if (!queue) queue = queues_.emplace_back(&candidate);
  queue->retain();
  return queue;
}

// The queue may hold the last reference to the context, and so to this.
void DefaultQueues::release(DeviceQueue& queue) {
  const Ref held = queue;
  const std::scoped_lock lock(mutex_);
  queue.release(CL_INVALID_COMMAND_QUEUE);
  if (queue.applicationCount() == 0) std::erase(queues_, &queue);
}

}  // namespace weft
