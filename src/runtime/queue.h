// A command queue.
#pragma once

#include "runtime/context.h"

namespace weft {

class Queue final : public ContextObject<_cl_command_queue> {
 public:
  Device& device() const { return *device_; }

 private:
  Ref<Device> device_;
};

}  // namespace weft
