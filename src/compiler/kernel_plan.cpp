#include "compiler/kernel_plan.h"

#include <fmt/format.h>

namespace weft {
namespace {

std::string describeScalar(const Plan& plan) {
  std::string text = "scalar";
  if (plan.dimensions[0] != 0) text += fmt::format(" along dimension {}", plan.dimensions[0]);
  if (plan.vectorizesLoops) text += ", with vector loops";
  if (plan.packsStatements) text += ", packed";
  if (plan.unrollsLoops) text += ", unrolled";
  if (plan.pairsItems) text += ", in pairs";
  return text;
}

std::string describePacket(const Plan& plan) {
  if (plan.layout.lanes() == 1) return describeScalar(plan);
  if (plan.interleavesLanes)
    return fmt::format("{} in turn along dimension {}", plan.layout.lanes(), plan.dimensions[0]);
  return fmt::format("{}x{} along dimension {}, {}{}", plan.layout.rows, plan.layout.columns,
                     plan.dimensions[0], plan.splitsVectors ? "split" : "side by side",
                     plan.isSingleForm ? ", masked" : "");
}

}  // namespace

std::string describe(const Plan& plan) {
  std::string text = describePacket(plan);
  const auto& [packets, cutTrips] = plan.strip;
  if (packets.lanes() > 1)
    text += fmt::format(", in strips of {}x{}", packets.rows, packets.columns);
  if (cutTrips != 0) text += fmt::format(", cut at {} trips", cutTrips);
  if (plan.prefetches) text += ", prefetching";
  if (plan.effort == Effort::low) text += ", low effort";
  return text;
}

}  // namespace weft
