#include "runtime/launch/nd_range.h"

#include <algorithm>

#include "runtime/launch/local_size.h"
#include "support/error.h"
#include "support/settings.h"

namespace weft {
namespace {

void checkLocalSize(const KernelInfo& kernel, const NDRange& range) {
  const auto [x, y, z] = range.localSize;
  const size_t deviceLimit = settings().device.maxWorkGroupSize();
  for (cl_uint d = 0; d < range.dimensions; ++d) {
    const size_t local = range.localSize[d];
    require(local > 0, CL_INVALID_WORK_GROUP_SIZE, "local_work_size[{}] is 0", d);
    require(local <= deviceLimit, CL_INVALID_WORK_ITEM_SIZE,
            "local_work_size[{}] is {}, and the device allows {}", d, local, deviceLimit);
    require(kernel.allowsNonUniformGroups || range.globalSize[d] % local == 0,
            CL_INVALID_WORK_GROUP_SIZE,
            "local_work_size[{0}], {1}, does not divide global_work_size[{0}], {2}, and {3} was "
            "built for uniform work-groups",
            d, local, range.globalSize[d], kernel.name);
  }
  if (const std::optional<Size3>& required = kernel.requiredLocalSize)
    require(range.localSize == *required, CL_INVALID_WORK_GROUP_SIZE,
            "local_work_size is ({}, {}, {}), and {} requires ({}, {}, {})", x, y, z, kernel.name,
            (*required)[0], (*required)[1], (*required)[2]);
  if (const std::optional<unsigned>& required = kernel.requiredSubGroupCount)
    require(subGroupsIn(kernel, range.localSize) == *required, CL_INVALID_WORK_GROUP_SIZE,
            "groups of {} work-items have {} sub-groups of {}, and {} requires {}", x * y * z,
            subGroupsIn(kernel, range.localSize), kernel.subGroupSize, kernel.name, *required);
  const size_t limit = maxWorkGroupSize(kernel);
  require(x * y * z <= limit, CL_INVALID_WORK_GROUP_SIZE,
          "local_work_size makes groups of {} work-items, and {} allows {}", x * y * z, kernel.name,
          limit);
}

}  // namespace

std::optional<NDRange> checkedGlobalRange(cl_uint dimensions, const size_t* offset,
                                          const size_t* size) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "work_dim is {}, and must be 1, 2 or 3", dimensions);
  // It is filled in place: copying it just after would stall on the stores.
  std::optional<NDRange> result;
  if (!size || std::find(size, size + dimensions, 0) != size + dimensions) return result;
  NDRange& range = result.emplace();
  range.dimensions = dimensions;
  size_t items = 1;
  for (cl_uint d = 0; d < dimensions; ++d) {
    range.globalSize[d] = size[d];
    range.globalOffset[d] = offset ? offset[d] : 0;
    require(range.globalOffset[d] <= SIZE_MAX - size[d], CL_INVALID_GLOBAL_OFFSET,
            "global_work_offset[{0}] plus global_work_size[{0}] does not fit in a size_t", d);
    require(!__builtin_mul_overflow(items, size[d], &items), CL_INVALID_GLOBAL_WORK_SIZE,
            "the product of global_work_size does not fit in a size_t");
  }
  return result;
}

std::optional<NDRange> checkedNDRange(const KernelInfo& kernel, cl_uint dimensions,
                                      const size_t* globalOffset, const size_t* globalSize,
                                      const size_t* localSize) {
  std::optional<NDRange> range = checkedGlobalRange(dimensions, globalOffset, globalSize);
  // Left alone, the groups have one item each, which is all the same to a kernel blind to them.
  if (range && (localSize || kernel.seesGroups || kernel.hasBarrier || kernel.requiredLocalSize ||
                kernel.requiredSubGroupCount)) {
    const Size3 chosen = localSize ? Size3{} : chooseLocalSize(kernel, range->globalSize);
    std::copy_n(localSize ? localSize : chosen.data(), dimensions, range->localSize.begin());
    checkLocalSize(kernel, *range);
  }
  return range;
}

}  // namespace weft
