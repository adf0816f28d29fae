#include "compiler/vectorize/region_code.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/vectorize/peel_full_trips.h"

namespace weft {

using namespace llvm;

bool hasPartialPackets(const Plan& plan, unsigned lanes, const VariantKey& key) {
  if (lanes == 1) return false;
  return !plan.runsByGroup || !key.localSize || key.groupCapacity % lanes != 0;
}

RegionCode vectorizeRegion(Vectorizer& vectorizer, Function& region, const Plan& plan,
                           const VariantKey& key, bool isWholeKernel) {
  if (plan.layout.lanes() == 1) return {&region, nullptr};
  RegionCode code;
  if (!plan.runsByGroup || key.groupCapacity >= plan.layout.lanes()) {
    ShapeOptions options = shapeOptions(region, plan, plan.layout, key);
    options.mayGuess = true;
    options.ownsPrivateMemory = isWholeKernel;
    ValueToValueMapTy copies;
    Function& copy = *CloneFunction(&region, copies);
    std::optional<ShapeAnalysis> shapes(std::in_place, copy, options);
    if (peelFullTrips(copy, *shapes)) shapes.emplace(copy, options);
    code.fast = &vectorizer.widen(copy, *shapes, false);
    if (!shapes->hasGuesses() && !hasPartialPackets(plan, plan.layout.lanes(), key)) return code;
  }
  const ShapeAnalysis shapes(region, shapeOptions(region, plan, plan.fallbackLayout, key));
  code.fallback =
      &vectorizer.widen(region, shapes, hasPartialPackets(plan, plan.fallbackLayout.lanes(), key));
  return code;
}

}  // namespace weft
