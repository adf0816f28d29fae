// Estimates how far apart neighbouring lanes' addresses lie where they have no stride, as in a
// picture that is scaled, or a tile that is filled by `i / n` and `i % n`. It proves nothing.
#pragma once

#include "compiler/analysis/shape_analysis.h"

namespace weft {

// In bytes, leaving out rare jumps to another row. Infinite where an address depends on data.
float usualLaneDistance(const llvm::Value& pointer, const ShapeAnalysis& shapes);

}  // namespace weft
