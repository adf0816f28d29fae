// A kernel with barriers mostly copies a tile to local memory and then works on it. The tile's rows
// are too many and too short for the processor's own prefetcher. So each trip of a loop fetches the
// next trip's, and a group fetches the next group's if that lies elsewhere than beside its own.
// A loop that writes such rows, a short piece in each trip, fetches those ahead too.
// Needs: normalised control flow, every barrier in the kernel, and ids that are not derived yet.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/variant_key.h"
#include "support/limits.h"

namespace weft {

// Metadata on an access that has such a prefetch.
inline constexpr llvm::StringLiteral prefetchedMark = "weft.prefetched";

// How far to the right a row of so many bytes is fetched, where tiles lie side by side.
inline int64_t bytesToLaterTile(int64_t rowBytes) {
  return 2 * std::max(rowBytes, limits::cacheLine);
}

void prefetchTiles(llvm::Function& kernel, const VariantKey& key);

}  // namespace weft
