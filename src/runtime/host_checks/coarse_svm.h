// Notices that the host has written to coarse-grained SVM while that was not mapped: its first
// bytes differ from what the last command left there.
#pragma once

#include <map>
#include <span>

#include "compiler/cache/digest.h"
#include "runtime/host_checks/command_trace.h"

namespace weft {

// Not thread-safe.
class CoarseSvm {
 public:
  void add(std::span<std::byte> allocation);
  void remove(const void* start);
  // From now on, commands may write to allocations that are none of their operands.
  void giveUp();

  // A use is a command that runs, or a mapping. Returns whether the bytes changed since the last.
  bool beginUse(const Operand& operand);
  void endUse(const Operand& operand);

 private:
  struct Watched {
    void takeDigest();

    std::span<std::byte> bytes;
    Digest digest{};
    unsigned users = 0;
    bool wasUsed = false;
  };

  Watched* find(const Operand& operand);

  std::map<const void*, Watched> all_;
  bool hasGivenUp_ = false;
};

}  // namespace weft
