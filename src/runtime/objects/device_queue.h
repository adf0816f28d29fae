// A queue on the device. It holds no commands: children belong to the launch that they descend
// from (children/family.h), so kernels need only its handle.
#pragma once

#include "runtime/objects/queue.h"

namespace weft {

class DeviceQueue final : public QueueDescription {
 public:
  // A kind of its own, so that every call which takes a host queue refuses it.
  static constexpr ObjectKind expectedKind = ObjectKind::deviceQueue;

  DeviceQueue(Context& context, Device& device, cl_command_queue_properties flags,
              std::vector<cl_queue_properties> properties, cl_uint size)
      : QueueDescription(context, device, flags, std::move(properties)), size_(size) {
    kind = expectedKind;
  }

  cl_uint size() const { return size_; }

 private:
  cl_uint size_;
};

}  // namespace weft
