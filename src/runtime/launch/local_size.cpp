#include "runtime/launch/local_size.h"

#include <algorithm>

#include "support/limits.h"
#include "support/settings.h"
#include "support/sizes.h"

namespace weft {
namespace {

// Enough to spread a group's fixed costs thin, while its state across a barrier stays in cache.
constexpr size_t comfortableSize = 512;
// Groups shrink until a range has this many, which keeps the cores of a large machine busy.
constexpr size_t wantedGroups = 128;
constexpr size_t packet = limits::subGroupSize;

// The largest multiple of `step` that is at most `limit` and divides `size`, or zero.
size_t largestDivisor(size_t size, size_t limit, size_t step) {
  size_t divisor = size % step == 0 ? std::min(size, limit) / step * step : 0;
  while (divisor > 0 && size % divisor != 0) divisor -= step;
  return divisor;
}

size_t chooseWidth(const KernelInfo& kernel, size_t size, size_t target, size_t limit) {
  for (const size_t step : {2 * packet, packet})
    if (const size_t width = largestDivisor(size, target, step)) return width;
  const size_t width = largestDivisor(size, target, 1);
  if (width >= packet || width == size) return width;
  // Full lanes gain more than any number of cores.
  if (const size_t wider = largestDivisor(size, limit, 1); wider >= packet) return wider;
  return kernel.allowsNonUniformGroups && target >= packet ? target / packet * packet : width;
}

// The widest group that divides the range and has that many sub-groups. Failing that, a row.
Size3 sizeWithSubGroups(const KernelInfo& kernel, size_t count, const Size3& globalSize,
                        size_t limit) {
  const auto below = [&](unsigned d, size_t most) {
    return largestDivisor(globalSize[d], most, 1);
  };
  for (size_t x = below(0, limit); x > 0; x = below(0, x - 1))
    for (size_t y = below(1, limit / x); y > 0; y = below(1, y - 1))
      if (const size_t z = below(2, limit / x / y); subGroupsIn(kernel, {x, y, z}) == count)
        return {x, y, z};
  return {limit, 1, 1};
}

}  // namespace

size_t maxWorkGroupSize(const KernelInfo& kernel) {
  size_t size = settings().device.maxWorkGroupSize();
  // Where work-items wait for each other, the private memory of all is in use at once.
  const bool mayWait = kernel.sharesInGroups || (kernel.synchronizes && kernel.hasLoop);
  if (mayWait && kernel.privateBytes * size > limits::privateBytes) {
    size = std::max<size_t>(limits::privateBytes / kernel.privateBytes, 1);
    if (size > packet) size -= size % packet;
  }
  if (const std::optional<Size3>& required = kernel.requiredLocalSize)
    size = std::min(size, volume(*required));
  if (const std::optional<unsigned>& count = kernel.requiredSubGroupCount)
    size = std::min(size, size_t{*count} * kernel.subGroupSize);
  return size;
}

size_t subGroupsIn(const KernelInfo& kernel, const Size3& localSize) {
  return divideRoundingUp(volume(localSize), kernel.subGroupSizeIn(localSize));
}

// The narrowest group has the smallest.
size_t mostSubGroups(const KernelInfo& kernel) {
  return subGroupsIn(kernel, {1, maxWorkGroupSize(kernel), 1});
}

Size3 chooseLocalSize(const KernelInfo& kernel, const Size3& globalSize) {
  if (kernel.requiredLocalSize) return *kernel.requiredLocalSize;
  const size_t limit = maxWorkGroupSize(kernel);
  if (kernel.requiredSubGroupCount)
    return sizeWithSubGroups(kernel, *kernel.requiredSubGroupCount, globalSize, limit);
  const size_t share = volume(globalSize) / wantedGroups;
  const size_t target = std::min(limit, std::clamp(share, 2 * packet, comfortableSize));

  Size3 local;
  local[0] = chooseWidth(kernel, globalSize[0], target, limit);
  local[1] = largestDivisor(globalSize[1], std::max<size_t>(target / local[0], 1), 1);
  local[2] = largestDivisor(globalSize[2], std::max<size_t>(target / local[0] / local[1], 1), 1);
  return local;
}

}  // namespace weft
