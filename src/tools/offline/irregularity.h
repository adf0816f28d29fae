// Finds what keeps the addresses of neighbouring work-items from lying side by side.
#pragma once

#include "compiler/analysis/shape_analysis.h"

namespace weft {

// A clause, such as "the address depends on a value that is loaded on line 4".
std::string whyScattered(const llvm::Value& pointer, const ShapeAnalysis& shapes);

}  // namespace weft
