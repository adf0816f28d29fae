#include "api/memory_flags.h"

#include <bit>

#include "api/parameters.h"
#include "api/property_list.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

constexpr cl_mem_flags hostAccess =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
constexpr cl_mem_flags writeAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY;

}  // namespace

void checkMemoryFlags(cl_mem_flags flags) {
  checkKnownBits("flags", flags, kernelAccess | hostAccess | placement | CL_MEM_IMMUTABLE_EXT);
  require(!(flags & CL_MEM_IMMUTABLE_EXT) || !(flags & writeAccess), CL_INVALID_VALUE,
          "flags has CL_MEM_IMMUTABLE_EXT with CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY or "
          "CL_MEM_HOST_WRITE_ONLY");
  require(std::popcount(flags & kernelAccess) <= 1, CL_INVALID_VALUE,
          "flags has more than one of CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY");
  require(std::popcount(flags & hostAccess) <= 1, CL_INVALID_VALUE,
          "flags has more than one of the CL_MEM_HOST_* bits");
  require(!(flags & CL_MEM_USE_HOST_PTR) || (flags & placement) == CL_MEM_USE_HOST_PTR,
          CL_INVALID_VALUE,
          "flags has CL_MEM_USE_HOST_PTR with CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR");
}

void checkAllocationSize(size_t size) {
  require(size > 0 && size <= Device::maxAllocationBytes(), CL_INVALID_BUFFER_SIZE,
          "size is {}, and not between 1 and CL_DEVICE_MAX_MEM_ALLOC_SIZE, which is {}", size,
          Device::maxAllocationBytes());
}

void checkAlignment(size_t alignment, size_t most) {
  require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= most), CL_INVALID_VALUE,
          "alignment is {}, not 0 or a power of two up to {}", alignment, most);
}

void checkHostPointer(cl_mem_flags flags, const void* hostPointer) {
  const bool isNeeded = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  require(isNeeded || !(flags & CL_MEM_IMMUTABLE_EXT), CL_INVALID_VALUE,
          "flags has CL_MEM_IMMUTABLE_EXT, but neither CL_MEM_USE_HOST_PTR nor "
          "CL_MEM_COPY_HOST_PTR to give the contents");
  require(hostPointer || !isNeeded, CL_INVALID_HOST_PTR,
          "host_ptr is NULL, but flags has CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
  require(!hostPointer || isNeeded, CL_INVALID_HOST_PTR,
          "host_ptr is given, but flags has neither CL_MEM_USE_HOST_PTR nor CL_MEM_COPY_HOST_PTR");
}

cl_mem_flags inheritMemoryFlags(const Memory& parent, cl_mem_flags flags) {
  checkMemoryFlags(flags);
  require(!(flags & placement), CL_INVALID_VALUE,
          "flags has a CL_MEM_*_HOST_PTR bit, which can only come from the parent object");
  require(!parent.isImmutable() || !(flags & writeAccess), CL_INVALID_VALUE,
          "flags allows writes, and the parent object is CL_MEM_IMMUTABLE_EXT");
  const cl_mem_flags parentKernel = parent.flags() & kernelAccess;
  const cl_mem_flags parentHost = parent.flags() & hostAccess;
  const bool setsKernelAccess = flags & (kernelAccess | CL_MEM_IMMUTABLE_EXT);
  const cl_mem_flags kernel = setsKernelAccess ? flags & kernelAccess : parentKernel;
  const cl_mem_flags host = flags & hostAccess ? flags & hostAccess : parentHost;
  // With no access of its own, the object is immutable, and kernels read it.
  const cl_mem_flags use = kernel ? kernel : CL_MEM_READ_ONLY;
  require(use == parentKernel || parentKernel == 0 || parentKernel == CL_MEM_READ_WRITE,
          CL_INVALID_VALUE, "flags gives kernels access that the parent object's flags forbid");
  require(host == parentHost || parentHost == 0 || host == CL_MEM_HOST_NO_ACCESS, CL_INVALID_VALUE,
          "flags gives the host access that the parent object's flags forbid");
  return kernel | host | ((flags | parent.flags()) & (placement | CL_MEM_IMMUTABLE_EXT));
}

std::vector<cl_mem_properties> checkedImageProperties(const cl_mem_properties* properties) {
  return readProperties(properties, CL_INVALID_PROPERTY, [](cl_mem_properties name, auto) {
    fail(CL_INVALID_PROPERTY, "properties has the unknown name {:#x}", name);
  });
}

void checkMapFlags(cl_map_flags flags) {
  checkKnownBits("map_flags", flags, CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
  require(!(flags & CL_MAP_WRITE_INVALIDATE_REGION) || flags == CL_MAP_WRITE_INVALIDATE_REGION,
          CL_INVALID_VALUE,
          "map_flags has CL_MAP_WRITE_INVALIDATE_REGION with CL_MAP_READ or CL_MAP_WRITE");
}

void checkMigrationFlags(cl_mem_migration_flags flags) {
  checkKnownBits("flags", flags,
                 CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
}

void checkHostMayRead(const Memory& memory) {
  require(memory.hostMayRead(), CL_INVALID_OPERATION, "the object's flags forbid host reads");
}

void checkMutable(const Memory& memory, const char* name) {
  require(!memory.isImmutable(), CL_INVALID_OPERATION, "{} is CL_MEM_IMMUTABLE_EXT", name);
}

void checkHostMayWrite(const Memory& memory) {
  checkMutable(memory, "the object");
  require(memory.hostMayWrite(), CL_INVALID_OPERATION, "the object's flags forbid host writes");
}

void checkHostMayMap(const Memory& memory, cl_map_flags flags) {
  checkMapFlags(flags);
  if (flags & CL_MAP_READ) checkHostMayRead(memory);
  if (flags & mapWrites) checkHostMayWrite(memory);
}

}  // namespace weft
