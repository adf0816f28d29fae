// Everything that one variant of a kernel assumes about its launches.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "support/kernel_abi.h"

namespace weft {

struct VariantKey {
  // Both the enqueued and the actual size of every group.
  std::optional<Size3> localSize;
  // For a kernel that sees its groups: the most work-items that one holds.
  size_t groupCapacity = 1;
  // Global ids, with their offsets, are below smallIndexLimit.
  bool hasSmallIds = true;
  bool hasSmallBuffers = true;
  // For a kernel that runs by work-item: how many items a row is sure to hold, as a power of two,
  // and whether there are several rows.
  unsigned rowLength = 32;
  bool hasRows = false;
  // As in VariantRequest; empty in the variant that reads formats and samplers at run time.
  std::vector<uint32_t> imageWords;

  bool operator==(const VariantKey&) const = default;
};

struct KernelInfo;
struct VariantRequest;

// The most that is worth assuming about a launch.
VariantKey keyFor(const KernelInfo& kernel, const VariantRequest& request);

// A key that many more launches share.
VariantKey generalized(VariantKey key);

}  // namespace weft
