#include "compiler/kernel_plan.h"

#include <fmt/format.h>

namespace weft {
namespace {

std::string describePacket(const Plan& plan) {
  if (plan.layout.lanes() == 1)
    return plan.vectorizesLoops ? "scalar, with vector loops" : "scalar";
  if (plan.interleavesLanes)
    return fmt::format("{} in turn along dimension {}", plan.layout.lanes(), plan.dimensions[0]);
  return fmt::format("{}x{} along dimension {}, {}{}", plan.layout.rows, plan.layout.columns,
                     plan.dimensions[0], plan.splitsVectors ? "split" : "side by side",
                     plan.isSingleForm ? ", masked" : "");
}

}  // namespace

std::string describe(const Plan& plan) {
  std::string text = describePacket(plan);
  if (const auto& [trips, strip] = plan.cut; trips != 0)
    text += fmt::format(", cut at {} trips for {}x{} packets", trips, strip.rows, strip.columns);
  if (plan.prefetches) text += ", prefetching";
  if (plan.effort == Effort::low) text += ", low effort";
  return text;
}

}  // namespace weft
