// Which bytes of its local memory a work-group has written, and of buffers anything has.
#pragma once

#include <vector>

#include "runtime/checks/known_memory.h"
#include "support/cpu_level.h"

namespace weft {

class WrittenBytes {
 public:
  explicit WrittenBytes(const KnownMemory& memory) : memory_(memory) {}

  void startGroup();
  // As Watcher::flagsOfLocal.
  std::span<uint8_t> flagsOfLocal(uintptr_t address, size_t bytes);
  // Takes and gives the row `unwritten`. An element is unwritten if all its bytes are.
  void note(const AccessedLanes& lanes);

 private:
  struct Local {
    uintptr_t address;
    size_t bytes;
    std::vector<uint8_t> paddedFlags;
  };

  const KnownMemory& memory_;
  CpuLevel level_ = cpuLevel();
  std::vector<Local> locals_;
};

}  // namespace weft
