// Makes the two forms of a region: a fast one for whole packets, which may guess, and one that can
// run any packet.
#pragma once

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/emit/widen/vectorizer.h"

namespace weft {

struct RegionCode {
  llvm::Function* fast = nullptr;      // Null if no packet is whole.
  llvm::Function* fallback = nullptr;  // Null if the fast form always finishes.
  // If not null, is tried first, and runs the region for the whole group unless it returns false.
  llvm::Function* tileCopy = nullptr;
};

// Whether a run of `lanes` work-items may be cut short by the end of a group or of a row.
bool hasPartialPackets(const Plan& plan, unsigned lanes, const VariantKey& key);

// Readies `region` to be widened into the form that runs most packets, and returns its shapes.
std::unique_ptr<ShapeAnalysis> prepareMainForm(llvm::Function& region, const Plan& plan,
                                               const VariantKey& key, CpuLevel level,
                                               bool isWholeKernel);

RegionCode vectorizeRegion(Vectorizer& vectorizer, llvm::Function& region, const Plan& plan,
                           const VariantKey& key, bool isWholeKernel);

}  // namespace weft
