#include "compiler/vectorize/choose_plan.h"

#include <llvm/IR/InstIterator.h>

#include <numeric>

#include "compiler/vectorize/element_wise.h"
#include "compiler/vectorize/lockstep.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

uint64_t privateBytes(const Module& module) {
  uint64_t bytes = 0;
  for (const Function& function : module)
    for (const Instruction& instruction : instructions(function))
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
        bytes += *variable->getAllocationSize(module.getDataLayout());
  return bytes;
}

// A row must not run past the end of the first dimension in which the group has several items.
Layout layoutInGroup(unsigned lanes, const VariantKey& key) {
  if (!key.localSize) return {1, lanes};
  const auto* first = find_if(*key.localSize, [](size_t size) { return size > 1; });
  if (first == key.localSize->end() || *first == key.groupCapacity) return {1, lanes};
  const unsigned columns = std::gcd(*first, lanes);
  return columns >= 4 ? Layout{lanes / columns, columns} : Layout{1, lanes};
}

}  // namespace

Plan choosePlan(Function& kernel, const VariantKey& key, const PlanRequest& request) {
  const unsigned native = registerBytes(request.level) / 4;
  unsigned lanes = request.forcedWidth ? request.forcedWidth : 2 * native;
  const std::optional<unsigned> itemBytes = elementWiseBytes(kernel);
  if (itemBytes && !request.forcedWidth)
    lanes = std::clamp(2 * registerBytes(request.level) / *itemBytes, 1U, lanes);
  constexpr uint64_t privateBudget = 1 << 20;
  while (lanes > 1 && lanes * privateBytes(*kernel.getParent()) > privateBudget) lanes /= 2;
  if (request.runsByGroup) lanes = std::min<size_t>(lanes, std::bit_ceil(key.groupCapacity));
  if (mayDeadlockInLockstep(*kernel.getParent())) lanes = 1;
  if (request.usesSubGroups) lanes = limits::subGroupSize;

  Plan plan;
  plan.runsByGroup = request.runsByGroup;
  plan.splitsVectors = lanes > 1 && !itemBytes;
  const unsigned fallbackLanes = request.usesSubGroups ? lanes : std::min(lanes, native);
  if (request.runsByGroup) {
    plan.layout = layoutInGroup(lanes, key);
    const unsigned columns = std::min(plan.layout.columns, fallbackLanes);
    plan.fallbackLayout = {fallbackLanes / columns, columns};
    return plan;
  }
  unsigned columns = lanes;
  if (key.hasRows && key.rowLength < 4) {
    plan.dimensions = {1, 0, 2};
  } else if (key.hasRows) {
    columns = std::min(lanes, key.rowLength);
  }
  plan.layout = {lanes / columns, columns};
  plan.fallbackLayout = {1, std::min(columns, fallbackLanes)};
  return plan;
}

}  // namespace weft
