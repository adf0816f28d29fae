// Tells the address that a search reads from that of a wait, which comes back to the same place.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace weft {

// True if the address is made from a counter that takes a step on every trip, from a link that the
// last trip has read, or from two bounds of which every trip moves one. The loop has one latch.
bool movesOnEveryTrip(const llvm::Value& address, const llvm::Loop& loop);

}  // namespace weft
