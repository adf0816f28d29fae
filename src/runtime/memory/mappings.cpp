#include "runtime/memory/mappings.h"

#include <algorithm>

#include "support/error.h"

namespace weft {

void Mappings::add(const Memory& object, const Footprint& area, bool writes) {
  const std::scoped_lock lock(mutex_);
  for (const Mapping& other : all_)
    require(!writes || !other.writes || !area.overlaps(other.area), CL_INVALID_OPERATION,
            "part of the region is already mapped for writing, at {}",
            static_cast<void*>(other.area.bytes.start));
  all_.push_back({&object, area, writes});
}

void Mappings::remove(const Memory& object, const void* pointer) {
  const std::scoped_lock lock(mutex_);
  // Mappings of one pointer cannot be told apart. Ending a write first never refuses a valid map.
  auto found = all_.end();
  for (auto mapping = all_.begin(); mapping != all_.end(); ++mapping)
    if (mapping->isAt(object, pointer) && (found == all_.end() || mapping->writes)) found = mapping;
  if (found != all_.end()) all_.erase(found);
}

void Mappings::removeAll(const Memory& object) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(all_, [&](const Mapping& mapping) { return mapping.object == &object; });
}

bool Mappings::has(const Memory& object, const void* pointer) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(all_,
                             [&](const Mapping& mapping) { return mapping.isAt(object, pointer); });
}

size_t Mappings::count(const Memory& object) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(all_, &object, &Mapping::object);
}

}  // namespace weft
