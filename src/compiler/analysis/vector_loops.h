// Foretells what one work-item gains by running the trips of a loop side by side. LLVM's loop
// vectoriser gets only the loops that gain, and proves for itself that it may take them.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "compiler/analysis/code_summary.h"

namespace weft {

// How many times as fast a long run of the loop would be as with its alike statements packed, or
// nothing if it is better left alone.
std::optional<float> gainOfVectorLoop(const llvm::Loop& loop, const CodeSummary& summary,
                                      unsigned registerBytes);

}  // namespace weft
