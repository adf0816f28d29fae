#include "compiler/variant_key.h"

#include <algorithm>
#include <bit>

#include "compiler/kernel_info.h"
#include "os/cpu_topology.h"
#include "support/settings.h"
#include "support/sizes.h"

namespace weft {

namespace {

// Lengths are rounded to a few values, since each distinct key costs a compilation.
std::array<unsigned, 3> extentOf(const Size3& size, bool hasLoop) {
  const auto classOf = [](size_t length) {
    unsigned extent = VariantKey::longExtent;
    while (extent > length) extent /= 4;
    return extent;
  };
  if (size[0] >= 4 && size[1] >= 4) return {classOf(size[0]), classOf(size[1]), 1};
  std::array<unsigned, 3> extent = {1, 1, 1};
  const auto* sole = std::ranges::find_if(size, [](size_t length) { return length >= 4; });
  if (sole == size.end()) return extent;
  // A few long work-items are better spread over cores than over lanes.
  const size_t share = volume(size) / cpuTopology().concurrency;
  unsigned& packed = extent[sole - size.begin()];
  packed = VariantKey::linearExtent;
  if (hasLoop && share < VariantKey::linearExtent) packed = VariantKey::longExtent;
  if (hasLoop && share < 64) packed = share < 4 ? std::clamp<size_t>(share, 1, 2) : classOf(share);
  return extent;
}

bool suitsFusion(const KernelInfo& kernel, const Launch& launch) {
  const size_t items = volume(launch.enqueuedLocalSize);
  return hasUniformGroups(launch) && !kernel.sharesInGroups &&
         (kernel.localBytes == 0 ? items < 16 : items == 1);
}

// Whole rows of the range suit memory better than tiles do. A group of one row is as good.
bool suitsDissolving(const KernelInfo& kernel, const Launch& launch) {
  return hasUniformGroups(launch) && !kernel.sharesInGroups && kernel.localBytes == 0 &&
         !kernel.synchronizes && !kernel.isForDebugger &&
         launch.localSize[0] < volume(launch.localSize);
}

}  // namespace

VariantKey keyFor(const KernelInfo& kernel, const VariantRequest& request, bool waits) {
  const Launch& launch = request.launch;
  VariantKey key;
  key.hasSmallBuffers = request.hasSmallBuffers;
  key.hasDistinctBuffers = request.hasDistinctBuffers;
  key.streamableBuffers = request.streamableBuffers;
  key.outgrowsCaches = request.outgrowsCaches;
  if (!request.imageWords.empty())
    key.imageWords.assign(request.imageWords.begin(), request.imageWords.end());
  for (unsigned i = 0; i < 3; ++i)
    key.hasSmallIds &= launch.globalOffset[i] < smallIndexLimit &&
                       launch.globalSize[i] <= smallIndexLimit - launch.globalOffset[i];

  if (kernel.seesGroups || waits) {
    key.groupCapacity = volume(launch.localSize);
    if (launch.localSize == launch.enqueuedLocalSize) {
      key.localSize = launch.localSize;
    } else {
      key.groupCapacity = std::bit_ceil(volume(launch.enqueuedLocalSize));
    }
    if (kernel.subGroupsFollowRows)
      key.subGroupSize = kernel.subGroupSizeIn(launch.enqueuedLocalSize);
    const bool mayRunByItem = !waits && key.hasSmallIds && !settings().checks.any();
    key.fusesGroups = mayRunByItem && suitsFusion(kernel, launch);
    key.runsByGroup = !key.fusesGroups;
    key.mayDissolveGroups = mayRunByItem && key.runsByGroup && suitsDissolving(kernel, launch);
  }
  if (!key.runsByGroup || key.mayDissolveGroups) {
    key.extent = extentOf(launch.globalSize, kernel.hasLoop);
    key.hasRoundSizes = kernel.hasLoop && std::ranges::all_of(std::array{0, 1}, [&](int i) {
                          return key.extent[i] == VariantKey::longExtent &&
                                 launch.globalSize[i] % VariantKey::roundSize == 0;
                        });
  }
  return key;
}

bool canStandIn(const VariantKey& made, const VariantKey& wanted) {
  if (!std::ranges::equal(made.extent, wanted.extent, std::greater_equal())) return false;
  VariantKey enlarged = wanted;
  enlarged.extent = made.extent;
  enlarged.hasRoundSizes = made.hasRoundSizes;
  enlarged.streamableBuffers |= made.streamableBuffers;
  enlarged.outgrowsCaches |= made.outgrowsCaches;
  return enlarged == made;
}

bool differsInGroups(const VariantKey& a, const VariantKey& b) {
  return a.runsByGroup && withAnyGroups(a, 1) == withAnyGroups(b, 1);
}

VariantKey withAnyGroups(VariantKey key, size_t capacity) {
  key.localSize.reset();
  key.mayDissolveGroups = false;
  if (key.runsByGroup) key.extent = VariantKey().extent;
  key.hasRoundSizes = false;
  key.groupCapacity = std::bit_ceil(capacity);
  return key;
}

VariantKey generalized(VariantKey key) {
  key = withAnyGroups(key, key.groupCapacity);
  key.hasDistinctBuffers = false;
  key.streamableBuffers = 0;
  key.outgrowsCaches = false;
  key.imageWords.clear();
  return key;
}

}  // namespace weft
