// Turns the widened code of a region into a coroutine. A packet that keeps passing a yield saves
// its values in a frame of its own and returns, and the next call goes on from there.
// Needs: no variable whose contents outlive a yield.  Leaves: no yield.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

// A frame starts with an i32, which is one of these or the number of a yield.
inline constexpr int packetAtStart = 0;
inline constexpr int packetAtEnd = -1;
// At a barrier it is the complement of that number, and a call does nothing until it is flipped.

struct Resumable {
  llvm::Function* function = nullptr;  // Takes the frame, and then the parameters of the region.
  uint64_t frameBytes = 0;
  bool stopsAtBarriers = false;
};

// Adds a yield at which a packet always stops, until all others have stopped or ended too.
void addBarrierStop(llvm::Instruction& before);

// The function is null if the region has no yield. Otherwise it takes the region's body, and stops
// each time that it has passed so many yields. A flag that it returns is true at a stop.
Resumable makeResumable(llvm::Function& region, unsigned yieldsBeforeStop);

}  // namespace weft
