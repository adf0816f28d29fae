#include "compiler/plan/walk_order.h"

#include <cmath>

#include "compiler/ir/address_space.h"

namespace weft {

using namespace llvm;

namespace {

// All of these are binary logarithms.
constexpr int64_t usualElement = 3;
constexpr int64_t usualPitch = 7;
constexpr int64_t farAway = 24;
// An access counts this much more for each loop around it.
constexpr size_t perLoop = 3;
constexpr size_t deepestCounted = 6;

// In whole numbers, so that a sum does not depend on the order of its terms.
int64_t distanceOf(Stride stride) {
  switch (stride.kind) {
    case Stride::Kind::constant: return std::bit_width<uint64_t>(std::abs(stride.bytes));
    case Stride::Kind::pitch: return std::min(usualElement + usualPitch * stride.pitches, farAway);
    default: return farAway;
  }
}

}  // namespace

std::array<unsigned, 3> walkOrder(const CodeSummary& summary, const VariantKey& key) {
  std::array<unsigned, 3> order = {0, 1, 2};
  if (key.runsByGroup) return order;
  std::array<int64_t, 3> distances = {};
  for (const auto& [instruction, access] : summary.accesses) {
    if (getLoadStorePointerOperand(instruction)->getType()->getPointerAddressSpace() != globalSpace)
      continue;
    for (auto [distance, stride] : zip(distances, access.alongId))
      distance += distanceOf(stride) << perLoop * std::min(access.alongLoop.size(), deepestCounted);
  }
  // A dimension that no address follows mostly has one work-item.
  for (auto [distance, extent] : zip(distances, key.extent))
    if (distance == 0 || extent == 1) distance = INT64_MAX;
  std::ranges::sort(order, {},
                    [&](unsigned dimension) { return std::pair(distances[dimension], dimension); });
  return order;
}

}  // namespace weft
