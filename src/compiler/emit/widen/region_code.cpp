#include "compiler/emit/widen/region_code.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/emit/widen/combine_accesses.h"
#include "compiler/emit/widen/copy_tile.h"
#include "compiler/emit/widen/fuse_counts.h"
#include "compiler/emit/widen/peel_full_trips.h"
#include "compiler/emit/widen/share_out_sums.h"

namespace weft {

using namespace llvm;

namespace {

// Applies the rewrites that make code faster but larger, and returns the shapes of the result.
std::unique_ptr<ShapeAnalysis> prepare(Function& function, const ShapeOptions& options,
                                       CpuLevel level) {
  auto shapes = std::make_unique<ShapeAnalysis>(function, options);
  if (shareOutSums(function, *shapes, options.layout.lanes(), level))
    shapes = std::make_unique<ShapeAnalysis>(function, options);
  for (const auto change : {unrollWalks, combineNeighbours, peelFullTrips})
    if (change(function, *shapes)) shapes = std::make_unique<ShapeAnalysis>(function, options);
  if (fuseCounts(function, *shapes, level))
    shapes = std::make_unique<ShapeAnalysis>(function, options);
  return shapes;
}

bool hasFastForm(const Plan& plan, const VariantKey& key) {
  return !plan.isSingleForm && (!plan.runsByGroup || key.groupCapacity >= plan.layout.lanes());
}

struct FastForm {
  Function& code;
  bool hasGuesses;
};

FastForm widenFast(Vectorizer& vectorizer, Function& region, const Plan& plan,
                   const VariantKey& key, bool isWholeKernel) {
  ValueToValueMapTy copies;
  Function& copy = *CloneFunction(&region, copies);
  const auto shapes = prepareMainForm(copy, plan, key, vectorizer.level(), isWholeKernel);
  return {vectorizer.widen(copy, *shapes, false), shapes->hasGuesses()};
}

}  // namespace

bool hasPartialPackets(const Plan& plan, unsigned lanes, const VariantKey& key) {
  if (lanes == 1) return false;
  return !plan.runsByGroup || !key.localSize || key.groupCapacity % lanes != 0;
}

std::unique_ptr<ShapeAnalysis> prepareMainForm(Function& region, const Plan& plan,
                                               const VariantKey& key, CpuLevel level,
                                               bool isWholeKernel) {
  if (!plan.interleavesLanes && !hasFastForm(plan, key))
    return prepare(region, shapeOptions(region, plan, plan.fallbackLayout, key), level);
  ShapeOptions options = shapeOptions(region, plan, plan.layout, key);
  options.mayGuess = true;
  options.ownsPrivateMemory = isWholeKernel;
  return plan.interleavesLanes ? std::make_unique<ShapeAnalysis>(region, options)
                               : prepare(region, options, level);
}

RegionCode vectorizeRegion(Vectorizer& vectorizer, Function& region, const Plan& plan,
                           const VariantKey& key, bool isWholeKernel) {
  if (plan.layout.lanes() == 1) {
    shareOutSums(region, ShapeAnalysis(region, shapeOptions(region, plan, {1, 2}, key)), 1,
                 vectorizer.level());
    return {&region, nullptr};
  }
  if (plan.interleavesLanes)
    return {&widenFast(vectorizer, region, plan, key, isWholeKernel).code, &region};
  const bool isMasked = hasPartialPackets(plan, plan.fallbackLayout.lanes(), key);
  const auto widenFallback = [&] {
    const ShapeAnalysis shapes(region, shapeOptions(region, plan, plan.fallbackLayout, key));
    return &vectorizer.widen(region, shapes, isMasked);
  };
  const TileCopy copy = !isWholeKernel && !plan.yields && key.localSize
                            ? copyTile(vectorizer, region, plan, key)
                            : TileCopy();
  if (copy.replacesFastForm) return {nullptr, widenFallback(), copy.function};
  if (!hasFastForm(plan, key)) {
    const auto shapes = prepareMainForm(region, plan, key, vectorizer.level(), isWholeKernel);
    return {nullptr, &vectorizer.widen(region, *shapes, isMasked), copy.function};
  }

  const auto [fast, hasGuesses] = widenFast(vectorizer, region, plan, key, isWholeKernel);
  if (!hasGuesses && !hasPartialPackets(plan, plan.layout.lanes(), key))
    return {&fast, nullptr, copy.function};
  return {&fast, widenFallback(), copy.function};
}

}  // namespace weft
