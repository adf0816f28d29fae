// What the caches add to a stretch of code: the lines, sets and prefetch streams that it touches.
#pragma once

#include "compiler/analysis/code_summary.h"
#include "compiler/plan/core_model.h"

namespace weft {

// How a packet lies in the range.
struct PacketAxes {
  Layout layout;
  unsigned alongRow;  // The dimensions.
  unsigned acrossRows;
  bool outgrowsCaches;
};

// For one pass through `steps`. The next pass is the loop's next trip if `repeatsInLoop`, and
// otherwise the next packet.
Terms cacheCycles(llvm::ArrayRef<TimedStep> steps, bool repeatsInLoop, const PacketAxes& packet,
                  const CodeSummary& summary, const Caches& caches);

}  // namespace weft
