#include "tools/offline/kernel_text.h"

#include <llvm/ADT/SmallString.h>

#include "compiler/lower/improve_scalar_code.h"
#include "tools/offline/remarks.h"
#include "tools/offline/steps.h"
#include "tools/offline/width_reason.h"

namespace weft {
namespace {

std::string finalText(const KernelChoice& choice, auto print) {
  llvm::SmallString<0> text;
  withCompilation(choice, [&](Compilation& job) {
    llvm::raw_svector_ostream stream(text);
    print(job, runStages(job, choice.plan).plan, stream);
  });
  return std::string(text);
}

}  // namespace

std::string irOf(const KernelChoice& choice) { return finalText(choice, printIr); }

std::string assemblyOf(const KernelChoice& choice) { return finalText(choice, printAssembly); }

bool mayWait(const KernelChoice& choice) {
  bool waits = false;
  withCompilation(choice, [&](Compilation& job) { waits = analyse(job).waits(); });
  return waits;
}

Explanation explain(const KernelChoice& choice) {
  Explanation result;
  withCompilation(choice, [&](Compilation& job) {
    Listing listing(result.source);
    WidthReason reason(job, listing);
    // The regions are then as the vectoriser would get them, but still know their lines.
    job.step.isWanted = [isPast = false](const Step& step) mutable {
      const std::string_view name = step.name;
      isPast |= name == "vectorize";
      return !isPast && name != "strip-lines" && name != "improve-scalar-code";
    };
    const auto [summary, first, plan, code] = runStages(job, choice.plan);
    const VariantKey key = summary.trustedPartOf(job.key);
    result.summary =
        fmt::format("It runs {}.\n{}", describeWidth(plan), reason.text(summary, first, plan));
    const std::string obstacle = remarkOnRegions(code.regions, plan, key, job.level, listing);
    if (!obstacle.empty() && !summary.spins && !summary.hasDebugPoints)
      result.summary += obstacle + '\n';
    if (plan.vectorizesLoops) {
      improveScalarCode(code.regions.functions(), plan, key, job.level, job.machine);
      remarkOnVectorLoops(job.module, listing);
    }
  });
  return result;
}

}  // namespace weft
