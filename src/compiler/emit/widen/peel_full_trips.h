// A loop whose lanes leave at different times needs masks throughout, although in most such loops
// all lanes make nearly the same number of trips. This puts a copy before it that runs, with no
// mask, for as long as every lane goes on. That includes loops that an index leaves by `break`.
// Needs: normalised control flow.  Leaves: the same.
#pragma once

#include "compiler/analysis/shape_analysis.h"

namespace weft {

bool isWorthPeeling(const llvm::Loop& loop, const ShapeAnalysis& shapes);

// `shapes` describes `function`, and is out of date if this returns true.
bool peelFullTrips(llvm::Function& function, const ShapeAnalysis& shapes);

}  // namespace weft
