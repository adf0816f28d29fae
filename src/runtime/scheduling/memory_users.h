// Unfinished commands, sorted by the unified memory that they were given.
#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "runtime/objects/object.h"

namespace weft {

class Command;
struct SvmAllocation;

class MemoryUsers {
 public:
  // Changes nothing if it fails.
  void add(Command& command);
  void remove(Command& command) noexcept;
  // A command may come more than once.
  std::vector<Ref<Command>> of(const SvmAllocation& allocation) const;

 private:
  // A type and an address, as MemoryUse::forEach gives them.
  using Entry = std::tuple<cl_uint, const void*, Command*>;

  std::set<Entry> entries_;
};

}  // namespace weft
