// The default device queue of each device of a context. One stays the default for as long as the
// application holds it.
#pragma once

#include <vector>

#include "os/fork_delay.h"
#include "runtime/objects/device.h"

namespace weft {

class DeviceQueue;

class DefaultQueues {
 public:
  // Null if there is none.
  cl_command_queue of(const Device& device) const;
  void replace(DeviceQueue& queue);
  // Gives the application a reference to the default queue, which is `candidate` if there was none.
  cl_command_queue obtain(DeviceQueue& candidate);
  // Takes one of the application's references from any device queue.
  void release(DeviceQueue& queue);

 private:
  DeviceQueue* find(const Device& device) const;

  mutable BriefMutex mutex_;
  std::vector<DeviceQueue*> queues_;
};

}  // namespace weft
