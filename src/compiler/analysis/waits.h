// Finds the loops in which a work-item may be waiting for another one, or for the host. A loop that
// reads what others write meanwhile counts as one, unless what it reads cannot decide when it ends.
// Needs: normalised control flow, every barrier in the kernel itself, and what ObjectSet needs.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

struct BackEdge {
  llvm::BasicBlock* latch;
  llvm::BasicBlock* header;
};

struct Waits {
  // Those that can go round without passing a barrier. In them, a work-item keeps
  // the rest of its group from running: the other lanes of its packet, and the other packets.
  llvm::SmallVector<BackEdge, 2> spinLoops;
  // Some loop, with or without a barrier, may be waiting for another work-group.
  bool isOnGlobalMemory = false;
};

Waits findWaits(llvm::Module& module);

}  // namespace weft
