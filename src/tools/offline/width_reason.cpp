#include "tools/offline/width_reason.h"

#include "compiler/analysis/lockstep.h"
#include "compiler/plan/budget.h"

namespace weft {

using namespace llvm;

std::string describeWidth(const Plan& plan) {
  const Layout layout = plan.layout;
  if (layout.lanes() == 1)
    return plan.vectorizesLoops ? "one work-item at a time, with vector loops"
                                : "one work-item at a time";
  std::string text = fmt::format("{} work-items at a time", layout.lanes());
  if (plan.interleavesLanes) return text + ", which take turns in scalar registers";
  if (layout.rows > 1) text += fmt::format(", in {} rows of {}", layout.rows, layout.columns);
  return plan.runsByGroup ? text : text + fmt::format(", along dimension {}", plan.dimensions[0]);
}

WidthReason::WidthReason(Compilation& job, Listing& listing) : job_(job) {
  job.planNotice.hear = std::bind_front(&WidthReason::hear, this);
  job.planNotice.hearProposal = [this](const Plan& plan) { best_ = best_.value_or(plan); };
  job.step.wrapper = [this, &listing](const Step& step, StepRunner::Work work) {
    const std::string_view name = step.name;
    if (name == "find-waits") markWaits(listing);
    if (name == "find-exchanges") markWarpAccess();
    if (name == "plan")
      isSearchLimited_ = limitSearch(job_.function(), {.level = job_.level}).forced.columns != 0;
    work();
  };
}

void WidthReason::hear(const JudgedPlan& judged) {
  if (judged.plan.layout.lanes() == 1) {
    scalarCycles_ = judged.cycles;
  } else if (judged.score < bestScore_) {
    bestScore_ = judged.score;
    packetCycles_ = judged.cycles;
  }
}

void WidthReason::markWaits(Listing& listing) {
  for (const auto [latch, header] : findWaits(job_.module).spinLoops) {
    const LoopInfo loops{DominatorTree(*header->getParent())};
    const Instruction* end = latch->getTerminator();
    for (const BasicBlock* block : loops.getLoopFor(header)->blocks()) {
      if (!nearestPlaceOf(*end)) end = block->getTerminator();
      for (const Instruction& access : *block)
        if ((access.isAtomic() || access.isVolatile()) && !access.use_empty())
          listing.remark(access, "read in a loop that may wait");
    }
    listing.remark(*end, "suspected wait: another work-item may decide when this loop ends");
    if (waitingLine_.empty()) waitingLine_ = onLine(nearestPlaceOf(*end));
  }
}

void WidthReason::markWarpAccess() {
  for (const Instruction& access : instructions(job_.function()))
    if (const Value* pointer = getLoadStorePointerOperand(&access);
        warpLine_.empty() && pointer && access.isVolatile() && mayPointToLocal(pointer))
      warpLine_ = onLine(nearestPlaceOf(access));
}

// The cost model was given no packet to judge.
std::string WidthReason::limitOnLanes(const KernelSummary& summary) const {
  const VariantKey key = summary.trustedPartOf(job_.key);
  if (key.runsByGroup && key.groupCapacity == 1)
    return "Each work-group has one work-item, and a packet cannot span groups here.";
  if (!key.runsByGroup && std::ranges::max(key.extent) < 4)
    return "The launch has too few work-items to fill a packet on each core.";
  return fmt::format("A work-item has {} bytes of private memory, which is too much for a packet.",
                     job_.info().privateBytes + summary.localBytesOfLane);
}

std::string WidthReason::choiceOfFirst(const KernelSummary& summary) const {
  if (summary.subGroupLanes != 0) return "That is the size of a sub-group.";
  if (summary.warpLanes != 0)
    return fmt::format(
        "That is a warp, whose work-items exchange values through volatile local memory{}.",
        warpLine_.empty() ? "" : ", as" + warpLine_);
  if (summary.spins)
    return fmt::format(
        "A loop{} may wait on an atomic or volatile access, which could hang work-items in "
        "lockstep.",
        waitingLine_);
  if (summary.hasDebugPoints) return "It is built with -g, for a debugger.";
  if (job_.forcedPacket.columns != 0) return "WEFT_WIDTH overrules the cost model.";
  if (isSearchLimited_) return "The kernel is so large that only one width was considered.";
  if (scalarCycles_ && packetCycles_)
    return fmt::format("Estimated cycles for a work-item: {:.1f} in the best packet, {:.1f} alone.",
                       *packetCycles_, *scalarCycles_);
  return limitOnLanes(summary);
}

std::string WidthReason::text(const KernelSummary& summary, const Plan& first,
                              const Plan& inUse) const {
  std::string text = choiceOfFirst(summary) + '\n';
  if (summary.waitsOnGlobalMemory && !summary.spins)
    text += "A loop may wait for another work-group, so groups start in order.\n";
  if (inUse != first)
    return text + fmt::format("Tuning has tried this plan against the first, which ran {}.\n",
                              describeWidth(first));
  if (best_ && (best_->layout != first.layout || first.effort == Effort::low))
    text += fmt::format("The best plan, {}, takes too long to compile for a first launch.\n",
                        describeWidth(*best_));
  else if (first.layout.lanes() == 1 && packetCycles_ && packetCycles_ < scalarCycles_)
    text += "That gain is too small or too unsure to be worth the packet's time to compile.\n";
  return text;
}

}  // namespace weft
