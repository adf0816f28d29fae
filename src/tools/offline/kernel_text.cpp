#include "tools/offline/kernel_text.h"

#include <llvm/ADT/SmallString.h>

#include "compiler/lower/improve_scalar_code.h"
#include "tools/offline/listing.h"
#include "tools/offline/remarks.h"
#include "tools/offline/steps.h"

namespace weft {
namespace {

std::string finalText(const KernelChoice& choice, auto print) {
  llvm::SmallString<0> text;
  withCompilation(choice, [&](Compilation& job) {
    llvm::raw_svector_ostream stream(text);
    print(job, runStages(job).plan, stream);
  });
  return std::string(text);
}

// What the cost model made of the plans that it tried.
struct Estimates {
  void hear(const JudgedPlan& judged) {
    if (judged.plan.layout.lanes() == 1) {
      scalarCycles = judged.cycles;
    } else if (judged.score < bestScore) {
      bestScore = judged.score;
      packetCycles = judged.cycles;
    }
  }

  std::optional<float> scalarCycles;
  std::optional<float> packetCycles;
  float bestScore = INFINITY;
};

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

std::string reasonForWidth(const Compilation& job, const KernelSummary& summary,
                           const Estimates& estimates) {
  if (summary.subGroupLanes != 0) return "That is the size of a sub-group.";
  if (summary.warpLanes != 0)
    return "That is a warp, whose work-items exchange values through volatile local memory.";
  if (summary.spins)
    return "A loop waits on an atomic or volatile access, which could hang work-items in lockstep.";
  if (job.forcedPacket.columns != 0 || summary.hasDebugPoints)
    return "WEFT_WIDTH or -g overrules the cost model.";
  if (estimates.scalarCycles && estimates.packetCycles)
    return fmt::format("Estimated cycles for a work-item: {:.1f} in the best packet, {:.1f} alone.",
                       *estimates.packetCycles, *estimates.scalarCycles);
  return "The size of the launch, of its groups or of private memory allows no more.";
}

}  // namespace

std::string irOf(const KernelChoice& choice) { return finalText(choice, printIr); }

std::string assemblyOf(const KernelChoice& choice) { return finalText(choice, printAssembly); }

std::string explanationOf(const KernelChoice& choice) {
  std::string text;
  withCompilation(choice, [&](Compilation& job) {
    Estimates estimates;
    job.planNotice.hear = std::bind_front(&Estimates::hear, &estimates);
    // The regions are then as the vectoriser would get them, but still know their lines.
    job.step.isWanted = [isPast = false](const Step& step) mutable {
      const std::string_view name = step.name;
      isPast |= name == "vectorize";
      return !isPast && name != "strip-lines" && name != "improve-scalar-code";
    };
    const auto [summary, plan, code] = runStages(job);
    text = fmt::format("It runs {}.\n{}\n", describeWidth(plan),
                       reasonForWidth(job, summary, estimates));

    Listing listing;
    remarkOnRegions(code.regions, plan, summary.trustedPartOf(job.key), job.level, listing);
    if (plan.vectorizesLoops) {
      improveScalarCode(code.regions.functions(), plan, summary.trustedPartOf(job.key), job.level,
                        job.machine);
      remarkOnVectorLoops(job.module, listing);
    }
    text += listing.text();
  });
  return text;
}

}  // namespace weft
