#include "compiler/pipeline.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Verifier.h>

#include "compiler/analysis/derive_ids.h"
#include "compiler/analysis/steady_loads.h"
#include "compiler/analysis/waits.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/emit/entry/emit_entry.h"
#include "compiler/emit/memory/lower_space_tests.h"
#include "compiler/emit/memory/place_local.h"
#include "compiler/emit/memory/place_private.h"
#include "compiler/emit/memory/unlock_local_atomics.h"
#include "compiler/emit/regions/bound_packets.h"
#include "compiler/emit/regions/lower_group_folds.h"
#include "compiler/emit/widen/widen_division.h"
#include "compiler/instrument/add_checks.h"
#include "compiler/instrument/check_barriers.h"
#include "compiler/instrument/debug_points.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/remove_unused.h"
#include "compiler/lower/add_yields.h"
#include "compiler/lower/component_stores.h"
#include "compiler/lower/count_trips.h"
#include "compiler/lower/describe_buffers.h"
#include "compiler/lower/expand_constant_powers.h"
#include "compiler/lower/expand_conversions.h"
#include "compiler/lower/inline_calls.h"
#include "compiler/lower/isolate_kernel.h"
#include "compiler/lower/lower_images.h"
#include "compiler/lower/lower_opaque_types.h"
#include "compiler/lower/lower_printf.h"
#include "compiler/lower/lower_work_items.h"
#include "compiler/lower/outline_retries.h"
#include "compiler/lower/program_variables.h"
#include "compiler/lower/relax_assumptions.h"
#include "compiler/lower/resolve_selects.h"
#include "compiler/lower/settle_products.h"
#include "compiler/lower/weigh_searches.h"
#include "compiler/lower/widen_fences.h"
#include "compiler/optimize/standard_passes.h"
#include "compiler/target/bind_vector_math.h"
#include "compiler/target/expand_operations.h"
#include "compiler/target/lower_dot_products.h"
#include "compiler/target/lower_masks.h"
#include "compiler/target/sink_odd_vectors.h"
#include "compiler/target/target_machine.h"
#include "support/error.h"

namespace weft {
namespace {

llvm::Function& kernelOf(const Compilation& job) { return *job.module.getFunction(kernelName); }

void isolate(Compilation& job) {
  if (job.program.variableBytes != 0) importVariables(job.module);
  isolateKernel(job.module, job.kernel);
}

void prepareForDebugger(Compilation& job) {
  addDebugPoints(job.module);
  // A debugger then follows one work-item at a time.
  if (hasDebugPoints(job.module)) job.forcedPacket = {1, 1};
}

void relaxAssumptions(Compilation& job) {
  defineUnspecifiedValues(job.module);
  guardDivisions(job.module);
  if (job.info().seesGroups || job.info().synchronizes) dropRestrict(job.module);
}

// Checks follow each pointer back to its buffer, which they can only do within one function.
Inlining inliningFor(const Compilation& job) {
  return job.checks.any() ? Inlining::everything : Inlining::withinBudget;
}

void inlineOwnFunctions(Compilation& job) {
  const auto promote = job.checks.any() ? promoteWholeVariables : promoteVariables;
  promote(job.module);
  inlineCalls(job.module, inliningFor(job));
  promote(job.module);
}

void addBuiltins(Compilation& job) {
  if (job.checks.races || job.checks.barriers) markBarriers(job.module);
  lowerImages(kernelOf(job), job.key.imageWords);
  lowerPrintf(job.module);
  expandConstantPowers(job.module);
  linkBuiltins(job.module);
  inlineKnownImages(job.module);
  inlineCalls(job.module, inliningFor(job));
  settleProducts(job.module, job.level);
  lowerOpaqueTypes(job.module);
  retarget(job.module, job.machine);
}

void lowerItems(Compilation& job) {
  if (usesSubGroups(job.module)) job.subGroupLanes = job.info().subGroupSize;
  lowerWorkItems(job.module, job.key, job.info().subGroupSize);
  if (job.key.fusesGroups) repeatLocalForLanes(job.module);
  if (!job.key.runsByGroup) widenFences(job.module);
  freePurePrimitives(job.module);
  describeBuffers(kernelOf(job), job.info(), job.key);
}

// A kernel that spins has packets of one sub-group, or else of one work-item.
bool needsYields(const Compilation& job) {
  return job.spins && job.key.runsByGroup &&
         job.key.groupCapacity > std::max(job.subGroupLanes, 1U);
}

void allowWaits(Compilation& job) {
  removeUnused(job.module);
  resolveSelects(job.module);
  normalize(job.module);
  const Waits waits = findWaits(job.module);
  job.spins = !waits.spinLoops.empty();
  job.waitsOnGlobalMemory = waits.isOnGlobalMemory;
  if (needsYields(job)) addYields(kernelOf(job), waits.spinLoops);
}

void plan(Compilation& job) {
  if (mayLeaveItsBuffers(job.module)) job.key.hasSmallBuffers = false;
  countTrips(kernelOf(job));
  weighSearches(kernelOf(job));
  if (job.plans.empty())
    job.plans = proposePlans(kernelOf(job), job.key,
                             {job.level, job.key.runsByGroup, job.spins, job.subGroupLanes,
                              localBytesOfLane(job.module), job.forcedPacket, job.planNotice});
  job.plan = job.plans.front();
  // A packet must resume in the code that it left.
  job.plan.yields = needsYields(job);
  job.plan.isSingleForm |= job.plan.yields;
}

bool hasBarrier(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return function.getName().starts_with(barrierName);
  });
}

void placeMemory(Compilation& job) {
  placeLocal(job.module, job.plan.layout.lanes(), job.scratch);
  const uint64_t privateBegin = job.scratch.end();
  const uint64_t packets = llvm::divideCeil(job.key.groupCapacity, job.plan.layout.lanes());
  const bool keepsAllPackets = hasBarrier(job.module) || job.plan.yields;
  placePrivate(job.module, job.plan, keepsAllPackets ? packets : 1, job.scratch);
  lowerSpaceTests(job.module, privateBegin, job.scratch.end());
  require(job.scratch.end() <= 2 * limits::privateBytes, CL_OUT_OF_RESOURCES,
          "the kernel needs {} bytes of private memory at once", job.scratch.end() - privateBegin);
}

void splitBarriers(Compilation& job) {
  if (job.plan.runsByGroup) deriveIds(kernelOf(job), job.key);
  normalize(job.module);
  job.regions = splitAtBarriers(kernelOf(job), job.plan, job.key, job.scratch);
  if (job.regions.regions.size() > 1) normalize(job.module);
}

void vectorize(Compilation& job) {
  // The baseline has no gather or masked access, which could not be taken apart again.
  const CpuLevel level = job.plan.takesTurns ? baselineLevel : job.level;
  emitEntry(job.regions, job.info(), job.plan, job.key, job.scratch, level);
  unlockLocalAtomics(job.module);
}

constexpr Step steps[] = {
    {"isolate-kernel", isolate},
    {"add-debug-points", prepareForDebugger},
    {"relax-assumptions", relaxAssumptions},
    {"mark-component-stores", [](Compilation& job) { markComponentStores(job.module); }},
    {"inline", inlineOwnFunctions},
    {"narrow-component-stores", [](Compilation& job) { narrowComponentStores(job.module); }},
    {"add-built-ins", addBuiltins},
    {"expand-conversions", [](Compilation& job) { expandConversions(job.module); }},
    {"lower-work-items", lowerItems},
    {"add-checks",
     [](Compilation& job) {
       if (job.checks.any()) addChecks(kernelOf(job), job.info(), job.key, job.checks);
     }},
    {"strip-lines", [](Compilation& job) { stripLines(job.module); }},
    {"simplify", [](Compilation& job) { simplify(job.module, job.machine); }},
    {"relax-alignment", [](Compilation& job) { relaxAlignment(job.module); }},
    {"outline-retries", [](Compilation& job) { outlineRetries(job.module); }},
    {"allow-waits", allowWaits},
    {"plan", plan},
    {"mark-steady-loads",
     [](Compilation& job) {
       if (hasBarrier(job.module)) markSteadyLoads(kernelOf(job));
     }},
    {"place-memory", placeMemory},
    {"split-vectors",
     [](Compilation& job) {
       if (job.plan.splitsVectors) splitVectors(job.module, job.machine);
     }},
    {"lower-group-folds",
     [](Compilation& job) { lowerGroupFolds(job.module, job.key, job.scratch); }},
    {"split-barriers", splitBarriers},
    {"bound-packets",
     [](Compilation& job) {
       if (job.plan.runsByGroup && !job.plan.yields) boundPackets(job.regions);
     }},
    {"vectorize-loops",
     [](Compilation& job) {
       if (job.plan.vectorizesLoops) vectorizeLoops(job.module, job.machine);
     }},
    {"vectorize", vectorize},
    {"expand-operations", [](Compilation& job) { expandOperations(job.module, job.level); }},
    {"split-lanes",
     [](Compilation& job) {
       if (job.plan.takesTurns) splitLanes(job.module, job.machine);
     }},
    {"clean-up", [](Compilation& job) { cleanUp(job.module, job.machine); }},
    {"divide-by-reciprocals", [](Compilation& job) { divideByReciprocals(job.module); }},
    {"lower-dot-products", [](Compilation& job) { lowerDotProducts(job.module); }},
    {"lower-masks",
     [](Compilation& job) {
       if (job.level != CpuLevel::avx512) lowerMasks(job.module);
     }},
    {"sink-odd-vectors", [](Compilation& job) { sinkOddVectors(job.module); }},
    {"bind-math", [](Compilation& job) { bindVectorMath(job.module, job.level); }},
    {"reduce-strength", [](Compilation& job) { reduceStrength(job.module, job.machine); }},
    {"lower-debug-points", [](Compilation& job) { lowerDebugPoints(job.module); }},
};

}  // namespace

std::span<const Step> pipeline() { return steps; }

void verifyAfter(const Step& step, const llvm::Module& module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream))
    fail(CL_OUT_OF_RESOURCES, "the IR is broken after step '{}': {}", step.name, problems);
}

std::unique_ptr<llvm::Module> openProgram(const PortableProgram& program,
                                          llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule({program.bitcode, "program"}, context);
  if (!module)
    fail(CL_OUT_OF_RESOURCES, "the program cannot be read: {}", toString(module.takeError()));
  return std::move(*module);
}

}  // namespace weft
