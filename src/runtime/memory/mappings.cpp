#include "runtime/memory/mappings.h"

#include <algorithm>
#include <bit>

#include "exec/unwritten_bytes.h"
#include "support/error.h"

namespace weft {
namespace {

uintptr_t numberOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

// In each size class, only a writer that starts in the area or shortly before it can reach it.
void Mappings::checkNoWriterIn(const Footprint& area) const {
  const uintptr_t start = numberOf(area.bytes.start);
  for (auto other = writers_.begin(); other != writers_.end();) {
    const unsigned sizeClass = other->first.first;
    const WriterKey end = {sizeClass, start + area.extent()};
    other = writers_.lower_bound({sizeClass, start - std::min(start, uintptr_t{1} << sizeClass)});
    for (; other != writers_.end() && other->first < end; ++other)
      require(!area.overlaps(other->second), CL_INVALID_OPERATION,
              "part of the region is already mapped for writing, at {}",
              static_cast<void*>(other->second.bytes.start));
    other = writers_.lower_bound({sizeClass + 1, 0});
  }
}

void Mappings::add(const Memory& object, const Footprint& area, bool writes) {
  std::optional<unsigned> sizeClass;
  if (writes) sizeClass = std::bit_width(area.extent() - 1);
  if (writes) noteWritten(area.bytes, area.region);
  // Allocated first, so that a failure changes nothing.
  ByPointer added = {{area.bytes.start, sizeClass}};
  const std::scoped_lock lock(mutex_);
  ByPointer& mappings = byObject_[&object];
  if (sizeClass) {
    checkNoWriterIn(area);
    writers_.emplace(WriterKey{*sizeClass, numberOf(area.bytes.start)}, area);
  }
  // Mappings of one pointer cannot be told apart. Ending a write first never refuses a valid map.
  const void* pointer = area.bytes.start;
  mappings.insert(writes ? mappings.lower_bound(pointer) : mappings.upper_bound(pointer),
                  added.extract(added.begin()));
}

void Mappings::removeWriter(const ByPointer::value_type& mapping) {
  if (const auto& [pointer, sizeClass] = mapping; sizeClass)
    writers_.erase({*sizeClass, numberOf(pointer)});
}

void Mappings::remove(const Memory& object, const void* pointer) {
  const std::scoped_lock lock(mutex_);
  const auto own = byObject_.find(&object);
  if (own == byObject_.end()) return;
  const auto first = own->second.lower_bound(pointer);
  if (first == own->second.end() || first->first != pointer) return;
  removeWriter(*first);
  own->second.erase(first);
}

void Mappings::removeAll(const Memory& object) {
  const std::scoped_lock lock(mutex_);
  if (const auto own = byObject_.extract(&object))
    for (const auto& mapping : own.mapped()) removeWriter(mapping);
}

bool Mappings::has(const Memory& object, const void* pointer) const {
  const std::scoped_lock lock(mutex_);
  const auto own = byObject_.find(&object);
  return own != byObject_.end() && own->second.contains(pointer);
}

size_t Mappings::count(const Memory& object) const {
  const std::scoped_lock lock(mutex_);
  const auto own = byObject_.find(&object);
  return own == byObject_.end() ? 0 : own->second.size();
}

}  // namespace weft
