// Where the host has mapped the bytes of one memory object, through it or through those that share
// them. Mapping copies nothing: the pointers are only recorded, so that calls can be checked.
#pragma once

#include <map>
#include <optional>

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
  // A writer's size class, and its first byte. From there, its last is less than 2^class away.
  using WriterKey = std::pair<unsigned, uintptr_t>;
  // One object's mappings by their pointers. The value is the size class of a writer.
  using ByPointer = std::multimap<const void*, std::optional<unsigned>>;

  void checkNoWriterIn(const Footprint& area) const;
  void removeWriter(const ByPointer::value_type& mapping);

  mutable BriefMutex mutex_;
  std::map<const Memory*, ByPointer> byObject_;
  std::map<WriterKey, Footprint> writers_;
};

}  // namespace weft
