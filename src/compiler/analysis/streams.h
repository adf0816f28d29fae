// A stream is a run through global memory that each packet takes up where the last one ended.
#pragma once

#include "compiler/analysis/code_summary.h"

namespace weft {

// One access of each stream that is worth fetching ahead, for packets that lie along `dimension`.
llvm::SmallVector<llvm::Instruction*> findStreams(llvm::Function& kernel,
                                                  const CodeSummary& summary, unsigned dimension);

// Needs: what `summarize` needs.  Leaves: a mark on each of those. A pass that drops it only costs
// speed.
void markStreams(llvm::Function& kernel, unsigned dimension);

struct Prefetch {
  int64_t bytesAhead;
  unsigned cacheLevel;  // The nearest that it fills.
};

// What the mark on an access asks for.
std::optional<Prefetch> markedPrefetch(const llvm::Instruction& access);

}  // namespace weft
