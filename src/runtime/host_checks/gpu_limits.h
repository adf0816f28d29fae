// While the device answers as a GPU, warns of launches that it takes and common GPUs refuse.
#pragma once

#include "runtime/launch/nd_range.h"
#include "runtime/objects/kernel.h"

namespace weft {

// A program that has asked for a limit is taken to keep within the answer on any device.
void noteDeviceQuery(cl_device_info name);

void checkGpuLimits(const CallSite& site, const Kernel& kernel, const NDRange& range);

}  // namespace weft
