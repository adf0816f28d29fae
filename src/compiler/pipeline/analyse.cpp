// The first stage. Its steps see the code of one work-item, and no plan.
#include "compiler/analysis/lockstep.h"
#include "compiler/analysis/lone_waits.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/emit/memory/place_local.h"
#include "compiler/instrument/add_checks.h"
#include "compiler/instrument/debug_points.h"
#include "compiler/instrument/mark_arithmetic.h"
#include "compiler/instrument/mark_collectives.h"
#include "compiler/instrument/mark_images.h"
#include "compiler/instrument/mark_loops.h"
#include "compiler/instrument/mark_variables.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/remove_unused.h"
#include "compiler/lower/add_yields.h"
#include "compiler/lower/bind_arguments.h"
#include "compiler/lower/component_stores.h"
#include "compiler/lower/count_trips.h"
#include "compiler/lower/denormal_mode.h"
#include "compiler/lower/describe_buffers.h"
#include "compiler/lower/dissolve_groups.h"
#include "compiler/lower/expand_constant_powers.h"
#include "compiler/lower/expand_conversions.h"
#include "compiler/lower/forward_volatile.h"
#include "compiler/lower/inline_calls.h"
#include "compiler/lower/isolate_kernel.h"
#include "compiler/lower/keep_converged.h"
#include "compiler/lower/lower_images.h"
#include "compiler/lower/lower_opaque_types.h"
#include "compiler/lower/lower_printf.h"
#include "compiler/lower/lower_work_items.h"
#include "compiler/lower/outline_retries.h"
#include "compiler/lower/program_variables.h"
#include "compiler/lower/relax_assumptions.h"
#include "compiler/lower/resolve_selects.h"
#include "compiler/lower/settle_products.h"
#include "compiler/lower/simplify_exchanges.h"
#include "compiler/lower/weigh_searches.h"
#include "compiler/lower/widen_fences.h"
#include "compiler/optimize/standard_passes.h"
#include "compiler/pipeline/stages.h"
#include "compiler/target/target_machine.h"

namespace weft {
namespace {

using namespace property;

// Checks follow each pointer back to its buffer, which they can only do within one function.
Inlining inliningFor(const Compilation& job) {
  return job.checks.any() ? Inlining::everything : Inlining::withinBudget;
}

void prepareOwnCode(const Compilation& job, KernelSummary& summary) {
  llvm::Module& module = job.module;
  const auto promote = [&] {
    if (job.checks.uninitialized) markUnsetVariables(module);
    (job.checks.any() ? promoteWholeVariables : promoteVariables)(module);
  };
  job.step({.name = "import-variables", .applies = job.program.variableBytes != 0},
           [&] { importVariables(module); });
  job.step({.name = "isolate-kernel", .leaves = isolatedKernel}, [&] {
    isolateKernel(module, job.kernel);
    summary.flushesDenormals = job.function().hasFnAttribute(flushAttribute);
  });
  job.step({.name = "add-debug-points", .needs = isolatedKernel}, [&] { addDebugPoints(module); });
  summary.hasDebugPoints = hasDebugPoints(module);
  job.step({.name = "mark-arithmetic", .applies = job.checks.any()},
           [&] { markArithmetic(module, job.checks); });
  job.step({"define-unspecified-values"}, [&] { defineUnspecifiedValues(module); });
  job.step({"guard-divisions"}, [&] { guardDivisions(module); });
  job.step({.name = "drop-restrict",
            .applies = job.info().seesGroups || job.info().synchronizes || job.checks.races},
           [&] { dropRestrict(module); });
  job.step({.name = "forward-volatile", .applies = !summary.hasDebugPoints && !job.checks.any()},
           [&] { forwardVolatile(module); });
  job.step({"mark-component-stores"}, [&] { markComponentStores(module); });
  job.step({"promote-variables"}, promote);
  job.step({.name = "inline", .needs = isolatedKernel},
           [&] { inlineCalls(module, inliningFor(job)); });
  job.step({"promote-inlined-variables"}, promote);
  job.step({"narrow-component-stores"}, [&] { narrowComponentStores(module); });
}

void addBuiltins(const Compilation& job) {
  llvm::Module& module = job.module;
  job.step({.name = "mark-branches", .applies = job.checks.uninitialized},
           [&] { markOwnBranches(job.function()); });
  job.step({.name = "mark-loops", .applies = job.checks.hangs}, [&] { markLoops(job.function()); });
  job.step({.name = "mark-collectives", .applies = job.checks.any()},
           [&] { markCollectives(job.function(), job.checks); });
  job.step({.name = "mark-images", .applies = job.checks.images},
           [&] { markImages(job.function(), job.key.imageWords); });
  job.step({.name = "lower-images", .needs = isolatedKernel},
           [&] { lowerImages(job.function(), job.key.imageWords); });
  job.step({.name = "lower-printf", .leaves = noPrintf}, [&] { lowerPrintf(module); });
  job.step({"expand-constant-powers"}, [&] { expandConstantPowers(module); });
  job.step({.name = "link-built-ins", .needs = noPrintf, .leaves = builtinsLinked},
           [&] { linkBuiltins(module); });
  job.step({.name = "inline-known-images", .needs = builtinsLinked},
           [&] { inlineKnownImages(module); });
  job.step({.name = "inline-built-ins",
            .needs = isolatedKernel | builtinsLinked,
            .leaves = barriersInKernel},
           [&] { inlineCalls(module, inliningFor(job)); });
  job.step({.name = "settle-products", .needs = builtinsLinked},
           [&] { settleProducts(module, job.level); });
  job.step({.name = "lower-opaque-types", .needs = builtinsLinked, .leaves = noOpaqueType},
           [&] { lowerOpaqueTypes(module); });
  job.step({.name = "retarget", .needs = noOpaqueType}, [&] { retarget(module, job.machine); });
  job.step(
      {.name = "expand-conversions", .needs = builtinsLinked, .leaves = noSaturatingConversion},
      [&] { expandConversions(module); });
}

void applyKey(const Compilation& job, KernelSummary& summary) {
  llvm::Module& module = job.module;
  const unsigned subGroupSize = job.key.subGroupSize.value_or(job.info().subGroupSize);
  if (usesSubGroups(module)) summary.subGroupLanes = subGroupSize;
  job.step({.name = "lower-work-items", .needs = builtinsLinked, .leaves = itemParameters},
           [&] { lowerWorkItems(module, job.key, subGroupSize); });
  job.step(
      {.name = "dissolve-groups", .needs = itemParameters, .applies = job.key.mayDissolveGroups},
      [&] { summary.hasDissolvedGroups = dissolveGroups(module, job.key); });
  job.step({.name = "repeat-local", .needs = itemParameters, .applies = job.key.fusesGroups},
           [&] { repeatLocalForLanes(module); });
  job.step({.name = "widen-fences", .needs = builtinsLinked, .applies = !job.key.runsByGroup},
           [&] { widenFences(module); });
  job.step({.name = "free-pure-primitives", .needs = builtinsLinked},
           [&] { freePurePrimitives(module); });
  job.step({.name = "describe-buffers", .needs = isolatedKernel | builtinsLinked},
           [&] { describeBuffers(job.function(), job.info(), job.key); });
}

void optimize(const Compilation& job, KernelSummary& summary) {
  llvm::Module& module = job.module;
  job.step(
      {.name = "add-checks", .needs = isolatedKernel | itemParameters, .applies = job.checks.any()},
      [&] { addChecks(job.function(), job.info(), job.key, job.checks); });
  job.step({"strip-lines"}, [&] { stripLines(module); });
  job.step({.name = "declare-flushing", .applies = summary.flushesDenormals},
           [&] { declareDenormalsFlushed(module); });
  const auto simplifyAll = [&] {
    keepingConverged(module, [&] { simplify(module, job.machine); });
  };
  job.step({"simplify"}, simplifyAll);
  job.step({.name = "bind-arguments",
            .needs = isolatedKernel | itemParameters,
            .applies = !job.key.smallArguments.empty() && !summary.hasDebugPoints},
           [&] { summary.boundArguments = bindArguments(job.function(), job.key.smallArguments); });
  job.step({.name = "simplify-bound", .applies = !summary.boundArguments.empty()}, simplifyAll);
  job.step({.name = "open-endless-loops", .applies = job.checks.hangs},
           [&] { openEndlessLoops(job.function()); });
  job.step({"relax-alignment"}, [&] { relaxAlignment(module); });
  job.step({"simplify-exchanges"}, [&] { simplifyExchanges(module); });
  job.step({.name = "outline-retries", .needs = itemParameters, .leaves = itemParameters},
           [&] { outlineRetries(module); });
  job.step({"remove-unused"}, [&] { removeUnused(module); });
  job.step({"resolve-selects"}, [&] { resolveSelects(module); });
  job.step({.name = "normalize", .leaves = normalized}, [&] { normalize(module); });
}

// That of a warp, unless the setting names the larger one of AMD's GPUs.
unsigned warpLanesFor(const VariantKey& key) {
  return std::min<size_t>(std::max(settings().subGroupSize, 32U), std::bit_ceil(key.groupCapacity));
}

void allowWaits(const Compilation& job, KernelSummary& summary) {
  Waits waits;
  job.step({.name = "find-waits", .needs = normalized | barriersInKernel | itemParameters}, [&] {
    waits = findWaits(job.module);
    summary.spins = !waits.spinLoops.empty() && !spinsAlone(job.function(), waits, job.key);
  });
  summary.waitsOnGlobalMemory = waits.isOnGlobalMemory;
  job.step({.name = "find-exchanges", .needs = normalized | barriersInKernel | itemParameters},
           [&] {
             if (countsOnLockstep(job.module, waits, job.key))
               summary.warpLanes = warpLanesFor(job.key);
           });
  // A kernel that spins has packets of one sub-group or warp, or else of one work-item.
  summary.yields = summary.spins && job.key.runsByGroup &&
                   job.key.groupCapacity > std::max(summary.requiredLanes(), 1U);
  job.step(
      {.name = "add-yields", .needs = normalized, .leaves = normalized, .applies = summary.yields},
      [&] { addYields(job.function(), waits.spinLoops); });
}

void summarize(const Compilation& job, KernelSummary& summary) {
  constexpr Properties ready = isolatedKernel | itemParameters | normalized;
  job.step({.name = "summarize", .needs = ready}, [&] {
    summary.hasBarrier = declaresPrimitive(job.module, Primitive::anyBarrier);
    summary.localBytesOfLane = localBytesOfLane(job.module);
    summary.mayLeaveItsBuffers = mayLeaveItsBuffers(job.module);
  });
  job.step({.name = "count-trips", .needs = ready}, [&] { countTrips(job.function()); });
  job.step({.name = "weigh-searches", .needs = ready}, [&] { weighSearches(job.function()); });
}

}  // namespace

KernelSummary analyse(const Compilation& job) {
  KernelSummary summary;
  prepareOwnCode(job, summary);
  addBuiltins(job);
  applyKey(job, summary);
  optimize(job, summary);
  allowWaits(job, summary);
  summarize(job, summary);
  return summary;
}

}  // namespace weft
