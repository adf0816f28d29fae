#include "api/program_devices.h"

#include <algorithm>

#include "api/handles.h"

namespace weft {

std::vector<Ref<Device>> checkedDeviceList(cl_uint count, const cl_device_id* list,
                                           std::span<const Ref<Device>> allowed,
                                           const char* owner) {
  require(list || count == 0, CL_INVALID_VALUE, "device_list is NULL, but num_devices is {}",
          count);
  require(!list || count > 0, CL_INVALID_VALUE, "device_list is given, but num_devices is 0");
  if (!list) return {allowed.begin(), allowed.end()};

  std::vector<Ref<Device>> devices;
  for (cl_uint i = 0; i < count; ++i) {
    devices.emplace_back(checked<Device>(list[i], "an entry of device_list"));
    require(std::ranges::count(allowed, devices.back()) > 0, CL_INVALID_DEVICE,
            "device_list[{}] is not one of the {}'s devices", i, owner);
  }
  return devices;
}

}  // namespace weft
