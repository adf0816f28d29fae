#include "api/device_address.h"

#include "api/property_list.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

bool hasFixedAddress(const Memory& memory) {
  if (memory.type() != CL_MEM_OBJECT_BUFFER) return false;
  if (memory.parent()) return hasFixedAddress(*memory.parent());
  const std::span<const cl_mem_properties> list = memory.properties();
  for (size_t i = 0; i + 1 < list.size(); i += 2)
    if (list[i] == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT) return list[i + 1] == CL_TRUE;
  return false;
}

}  // namespace

std::vector<cl_mem_properties> checkedBufferProperties(const cl_mem_properties* properties) {
  return readProperties(properties, CL_INVALID_PROPERTY, [](auto name, auto value) {
    require(name == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_INVALID_PROPERTY,
            "properties has the unknown name {:#x}", name);
    require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
            "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT is {}, not CL_TRUE or CL_FALSE", value);
  });
}

std::vector<cl_ulong> deviceAddressesOf(const Memory& memory) {
  require(hasFixedAddress(memory), CL_INVALID_OPERATION,
          "memobj is not a buffer that was created with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
  return std::vector<cl_ulong>(memory.context().devices().size(),
                               reinterpret_cast<uintptr_t>(memory.data()));
}

}  // namespace weft
