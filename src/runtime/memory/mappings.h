// Where the host has mapped the bytes of one memory object, through it or through those that share
// them. Mapping copies nothing: the pointers are only recorded, so that calls can be checked.
#pragma once

#include <vector>

#include "os/fork_delay.h"
#include "runtime/memory/footprint.h"

namespace weft {

class Memory;

class Mappings {
 public:
  // Fails with CL_INVALID_OPERATION if two mappings would write one byte.
  void add(const Memory& object, const Footprint& area, bool writes);
  void remove(const Memory& object, const void* pointer);
  void removeAll(const Memory& object);
  bool has(const Memory& object, const void* pointer) const;
  size_t count(const Memory& object) const;

 private:
  struct Mapping {
    bool isAt(const Memory& memory, const void* pointer) const {
      return object == &memory && area.bytes.start == pointer;
    }

    const Memory* object;
    Footprint area;
    bool writes;
  };

  mutable BriefMutex mutex_;
  std::vector<Mapping> all_;
};

}  // namespace weft
