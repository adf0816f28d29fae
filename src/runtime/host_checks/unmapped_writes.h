// Notices that the host has written, with no mapping, to memory that is the device's: its first
// bytes differ from what the last command left there. The host can reach coarse-grained SVM, a
// buffer that uses its pointer, and one that it has once mapped.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "compiler/cache/digest.h"
#include "runtime/host_checks/command_trace.h"

namespace weft {

// Not thread-safe.
class UnmappedWrites {
 public:
  enum class Kind { svm, buffer };

  void addSvm(std::span<std::byte> allocation);
  void addBuffer(std::span<std::byte> bytes, cl_mem_flags flags);
  void remove(const void* start, Kind kind);
  // From now on, commands may write to memory that is none of their operands.
  void giveUp();

  // A use is a command that runs, or a mapping. Returns the kind of the operand's memory, if its
  // bytes changed since the last use.
  std::optional<Kind> beginUse(const CommandTrace& command, const Operand& operand);
  void endUse(const CommandTrace& command, const Operand& operand);

 private:
  struct Watched {
    Digest digestNow() const;

    std::span<std::byte> bytes;
    Kind kind;
    bool isInHostsReach = true;
    bool isWriteOnly = false;  // Then no kernel misses what the host wrote.
    // None before a buffer's first use, since drivers take its contents no earlier.
    std::optional<Digest> digest{};
    unsigned users = 0;
    bool wasUsed = false;
  };

  Watched* find(const CommandTrace& command, const Operand& operand);
  // Returns whether no other allocation overlaps. Buffers that do are no longer watched.
  bool makeRoomFor(std::span<std::byte> bytes);

  std::map<const void*, Watched> all_;
  bool hasGivenUp_ = false;
};

}  // namespace weft
