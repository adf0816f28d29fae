// Queues on the device, for kernels that enqueue others.
#pragma once

#include "support/rig.h"

namespace weft::test {

inline QueueHandle deviceQueueOf(const Rig& rig, cl_bitfield flags = CL_QUEUE_ON_DEVICE_DEFAULT) {
  const cl_queue_properties list[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | flags, 0};
  return create(clCreateCommandQueueWithProperties, rig.context, rig.device, &list[0]);
}

}  // namespace weft::test
