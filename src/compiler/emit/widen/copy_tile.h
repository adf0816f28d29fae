// Code for GPUs fills a tile of local memory in whatever order keeps its work-items busy: by
// `i / width` and `i % width`, or with a few of them fetching the halo. This makes a function that
// fills the same tile for the whole group, row by row, in whole vectors.
// Needs: a region with derived ids, of a kernel with a known local size.
#pragma once

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/emit/widen/vectorizer.h"

namespace weft {

struct TileCopy {
  // Takes the region's parameters. For a group at a border it does nothing, and returns false.
  llvm::Function* function = nullptr;
  // Packets need masks or gathers for this copy, so those at the borders gain little by being wide.
  bool replacesFastForm = false;
};

// Has no function unless `region` is such a copy, and the plan's packets would be slower.
TileCopy copyTile(Vectorizer& vectorizer, llvm::Function& region, const Plan& plan,
                  const VariantKey& key);

}  // namespace weft
