// The last stage. Its steps see the code of one work-item until `vectorize`, and then of packets.
#include "compiler/analysis/derive_ids.h"
#include "compiler/analysis/steady_loads.h"
#include "compiler/analysis/streams.h"
#include "compiler/emit/entry/defer_sums.h"
#include "compiler/emit/entry/emit_entry.h"
#include "compiler/emit/memory/lower_space_tests.h"
#include "compiler/emit/memory/place_local.h"
#include "compiler/emit/memory/place_private.h"
#include "compiler/emit/memory/split_local.h"
#include "compiler/emit/memory/unlock_local_atomics.h"
#include "compiler/emit/regions/bound_packets.h"
#include "compiler/emit/regions/lower_group_folds.h"
#include "compiler/emit/widen/prefetch_tiles.h"
#include "compiler/emit/widen/widen_division.h"
#include "compiler/instrument/debug_points.h"
#include "compiler/lower/denormal_mode.h"
#include "compiler/lower/improve_scalar_code.h"
#include "compiler/optimize/standard_passes.h"
#include "compiler/pipeline/stages.h"
#include "compiler/target/align_spills.h"
#include "compiler/target/avoid_backend_faults.h"
#include "compiler/target/bind_vector_math.h"
#include "compiler/target/expand_operations.h"
#include "compiler/target/load_components.h"
#include "compiler/target/lower_dot_products.h"
#include "compiler/target/lower_masks.h"
#include "compiler/target/sink_odd_vectors.h"
#include "support/error.h"

namespace weft {
namespace {

using namespace property;

class Emitter {
 public:
  Emitter(const Compilation& job, const KernelSummary& summary, const Plan& plan)
      : job_(job),
        summary_(summary),
        plan_(plan),
        key_(summary.trustedPartOf(job.key)),
        step_(job.step),
        module_(job.module),
        scratch_(job.checks.any() ? 1 : 0) {}

  EmittedKernel run() && {
    // Variables are told apart best before they lie in scratch. But where code is cut into regions,
    // the analyses must see plain loads and stores.
    const bool isCut = summary_.hasBarrier || plan_.yields;
    if (!isCut) improveScalar(isCut);
    placeMemory();
    formRegions();
    if (isCut) improveScalar(isCut);
    vectorize();
    fitToTarget();
    return {scratch_.totalBytes(), std::move(regions_)};
  }

 private:
  void improveScalar(bool isCut) {
    step_({.name = "improve-scalar-code",
           .needs = normalized,
           .leaves = normalized,
           .applies = plan_.layout.lanes() == 1 && plan_.effort == Effort::full &&
                      !summary_.hasDebugPoints && !job_.checks.any()},
          [&] {
            improveScalarCode(
                isCut ? regions_.functions() : llvm::SmallVector<llvm::Function*>{&job_.function()},
                plan_, key_, job_.level, job_.machine);
          });
  }

  void placeMemory() {
    step_({.name = "split-local-vectors",
           .needs = isolatedKernel | normalized | itemParameters,
           .applies = plan_.splitsVectors && plan_.runsByGroup && !summary_.hasDebugPoints &&
                      !job_.checks.any()},
          [&] { splitLocalVectors(job_.function()); });
    step_({.name = "mark-steady-loads",
           .needs = isolatedKernel | barriersInKernel,
           .applies = summary_.hasBarrier},
          [&] { markSteadyLoads(job_.function()); });
    step_(
        {.name = "mark-streams", .needs = isolatedKernel | normalized, .applies = plan_.prefetches},
        [&] { markStreams(job_.function(), plan_.dimensions[0]); });
    const unsigned lanes = plan_.layout.lanes();
    step_({.name = "prefetch-tiles",
           .needs = isolatedKernel | normalized | barriersInKernel,
           .applies = summary_.hasBarrier && lanes > 1 && !job_.checks.any()},
          [&] { prefetchTiles(job_.function(), key_); });
    step_({.name = "place-local", .needs = itemParameters, .leaves = noLocalVariable},
          [&] { placeLocal(module_, lanes, scratch_); });
    const uint64_t privateBegin = scratch_.end();
    const uint64_t livePackets =
        summary_.hasBarrier || plan_.yields ? llvm::divideCeil(key_.groupCapacity, lanes) : 1;
    step_({.name = "place-private", .needs = itemParameters, .leaves = noAlloca},
          [&] { placePrivate(module_, plan_, livePackets, scratch_); });
    require(scratch_.end() <= 2 * limits::privateBytes, CL_OUT_OF_RESOURCES,
            "the kernel needs {} bytes of private memory at once", scratch_.end() - privateBegin);
    step_({.name = "lower-space-tests",
           .needs = itemParameters | noLocalVariable | noAlloca,
           .leaves = noSpaceTest},
          [&] { lowerSpaceTests(module_, privateBegin, scratch_.end()); });
    // Checks and debuggers watch each access.
    step_({.name = "reserve-tallies", .applies = !job_.checks.any() && !summary_.hasDebugPoints},
          [&] { tallies_ = reserveTallies(job_.function(), scratch_); });
  }

  void formRegions() {
    step_({.name = "split-vectors", .applies = plan_.splitsVectors},
          [&] { splitVectors(module_, job_.machine); });
    step_({.name = "lower-group-folds", .needs = itemParameters, .leaves = noGroupFold},
          [&] { lowerGroupFolds(module_, key_, scratch_); });
    step_({.name = "derive-ids", .needs = isolatedKernel, .applies = plan_.runsByGroup},
          [&] { deriveIds(job_.function(), key_); });
    step_({.name = "normalize-kernel", .leaves = normalized}, [&] { normalize(module_); });
    step_({.name = "split-barriers",
           .needs = isolatedKernel | normalized | noAlloca | barriersInKernel | noGroupFold,
           .leaves = noBarrier},
          [&] { regions_ = splitAtBarriers(job_.function(), plan_, key_, scratch_); });
    step_(
        {.name = "normalize-regions", .leaves = normalized, .applies = regions_.regions.size() > 1},
        [&] { normalize(module_); });
    step_({.name = "bound-packets",
           .needs = normalized | noBarrier,
           .leaves = normalized,
           .applies = plan_.runsByGroup && !plan_.yields},
          [&] { boundPackets(regions_); });
  }

  void vectorize() {
    // The baseline has no gather or masked access, which split-lanes could not take apart again.
    const CpuLevel level = plan_.interleavesLanes ? baselineLevel : job_.level;
    step_({.name = "vectorize", .needs = noAlloca | noBarrier | noSpaceTest | normalized},
          [&] { emitEntry(regions_, job_.info(), plan_, key_, scratch_, level); });
    step_({.name = "declare-flushing-again", .applies = summary_.flushesDenormals},
          [&] { declareDenormalsFlushed(module_); });
    step_({"unlock-local-atomics"}, [&] { unlockLocalAtomics(module_); });
    step_({.name = "defer-sums", .applies = !tallies_.empty()},
          [&] { deferSums(module_, job_.info(), tallies_); });
  }

  void fitToTarget() {
    step_({"expand-operations"}, [&] { expandOperations(module_, job_.level); });
    step_({.name = "split-lanes", .applies = plan_.interleavesLanes},
          [&] { splitLanes(module_, job_.machine); });
    const bool isThorough = plan_.effort == Effort::full;
    step_({"clean-up"}, [&] { (isThorough ? cleanUp : cleanUpBriefly)(module_, job_.machine); });
    step_({.name = "pair-items", .applies = plan_.pairsItems},
          [&] { pairItems(module_, job_.machine); });
    step_({.name = "load-components", .applies = plan_.splitsVectors},
          [&] { loadComponents(module_); });
    step_({"divide-by-reciprocals"}, [&] { divideByReciprocals(module_); });
    step_({"lower-dot-products"}, [&] { lowerDotProducts(module_, extensionsOf(job_.machine)); });
    step_({.name = "lower-masks", .applies = job_.level != CpuLevel::avx512},
          [&] { lowerMasks(module_); });
    step_({"sink-odd-vectors"}, [&] { sinkOddVectors(module_); });
    step_({.name = "bind-math", .leaves = primitivesLowered},
          [&] { bindVectorMath(module_, job_.level); });
    step_({.name = "reduce-strength", .applies = isThorough},
          [&] { reduceStrength(module_, job_.machine); });
    step_({.name = "avoid-backend-faults", .applies = job_.level == CpuLevel::avx512},
          [&] { avoidBackendFaults(module_); });
    step_({"align-spills"}, [&] { alignSpills(module_, job_.level); });
    step_({"lower-debug-points"}, [&] { lowerDebugPoints(module_); });
  }

  const Compilation& job_;
  const KernelSummary& summary_;
  const Plan& plan_;
  const VariantKey key_;
  const StepRunner& step_;
  llvm::Module& module_;
  ScratchLayout scratch_;
  Regions regions_;
  std::vector<Tally> tallies_;
};

}  // namespace

EmittedKernel emit(const Compilation& job, const KernelSummary& summary, const Plan& plan) {
  return Emitter(job, summary, plan).run();
}

}  // namespace weft
