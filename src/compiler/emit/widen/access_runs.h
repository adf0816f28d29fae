// Loads and stores whose lanes lie at a small constant stride: whole vectors, and shuffles.
#pragma once

#include "compiler/emit/widen/access.h"

namespace weft {

// The lanes form `count` equal runs, and `start` gives the address of each one's first lane.
// Where no instruction can do it under a partial mask, `laneByLane` does. Returns what is loaded.
llvm::Value* accessInRuns(const Access& access, unsigned count, int64_t stride,
                          llvm::function_ref<llvm::Value*(unsigned)> start,
                          Packet::Emitter laneByLane);

}  // namespace weft
