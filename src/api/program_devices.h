// The device_list and num_devices parameters of the calls that create and build programs.
#pragma once

#include <span>
#include <vector>

#include "runtime/objects/device.h"

namespace weft {

// The listed devices, which must be among those of `owner`; or all of those if the list is NULL.
std::vector<Ref<Device>> checkedDeviceList(cl_uint count, const cl_device_id* list,
                                           std::span<const Ref<Device>> allowed, const char* owner);

}  // namespace weft
