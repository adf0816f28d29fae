// A stream is a run through global memory that each packet takes up where the last one ended, or
// that one lane follows from trip to trip.
#pragma once

#include "compiler/analysis/code_summary.h"

namespace weft {

struct Prefetch {
  int64_t bytesAhead;
  unsigned cacheLevel;  // The nearest that it fills.
  bool isForEachLane = false;
};

// For one access of each stream that is worth fetching ahead.
using Prefetches = llvm::SmallVector<std::pair<llvm::Instruction*, Prefetch>>;

// For packets that lie along `dimension`.
Prefetches findPrefetches(llvm::Function& kernel, const CodeSummary& summary, unsigned dimension);

// Needs: what `summarize` needs.  Leaves: a mark on each of those. A pass that drops it only costs
// speed.
void markStreams(llvm::Function& kernel, unsigned dimension);

// What the mark on an access asks for.
std::optional<Prefetch> markedPrefetch(const llvm::Instruction& access);
void markPrefetch(llvm::Instruction& access, Prefetch prefetch);

}  // namespace weft
