// A loop with a barrier mostly copies a tile to local memory and then works on it. The tile's rows
// are too many and too short for the processor's own prefetcher, so each trip fetches the next's.
// Needs: normalised control flow, and every barrier in the kernel.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

// Metadata on a load that has such a prefetch.
inline constexpr llvm::StringLiteral prefetchedMark = "weft.prefetched";

void prefetchTiles(llvm::Function& kernel, bool hasSmallBuffers);

}  // namespace weft
