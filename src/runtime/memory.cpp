#include "runtime/memory.h"

#include <algorithm>

#include "support/error.h"

namespace weft {

Memory::Memory(Context& context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
               void* hostPointer, std::vector<cl_mem_properties> properties)
    : ContextObject(context),
      type_(type),
      flags_(flags),
      storage_(flags & CL_MEM_USE_HOST_PTR ? Storage()
                                           : Storage(size, limits::alignment, context.homeNodes())),
      data_(flags & CL_MEM_USE_HOST_PTR ? static_cast<std::byte*>(hostPointer)
                                        : storage_.bytes().data()),
      size_(size),
      properties_(std::move(properties)) {}

Memory::Memory(Memory& parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
               size_t size, std::vector<cl_mem_properties> properties)
    : ContextObject(parent.context()),
      type_(type),
      flags_(flags),
      parent_(parent),
      data_(parent.data_ + offset),
      size_(size),
      properties_(std::move(properties)) {}

Memory::~Memory() {
  destructorCallbacks_.call(this);
  if (!parent_) return;
  const std::scoped_lock lock(root().mappingsMutex_);
  std::erase_if(root().mappings_, [&](const Mapping& mapping) { return mapping.object == this; });
}

void Memory::addMapping(const Footprint& area, bool writes) {
  const std::scoped_lock lock(root().mappingsMutex_);
  for (const Mapping& other : root().mappings_)
    require(!writes || !other.writes || !area.overlaps(other.area), CL_INVALID_OPERATION,
            "part of the region is already mapped for writing, at {}",
            static_cast<void*>(other.area.bytes.start));
  root().mappings_.push_back({this, area, writes});
}

void Memory::removeMapping(void* pointer) {
  const std::scoped_lock lock(root().mappingsMutex_);
  std::vector<Mapping>& mappings = root().mappings_;
  // Mappings of one pointer cannot be told apart. Ending a write first never refuses a valid map.
  auto found = mappings.end();
  for (auto mapping = mappings.begin(); mapping != mappings.end(); ++mapping)
    if (mapping->isAt(this, pointer) && (found == mappings.end() || mapping->writes))
      found = mapping;
  if (found != mappings.end()) mappings.erase(found);
}

bool Memory::isMappedAt(const void* pointer) const {
  const std::scoped_lock lock(root().mappingsMutex_);
  return std::ranges::any_of(root().mappings_,
                             [&](const Mapping& mapping) { return mapping.isAt(this, pointer); });
}

size_t Memory::mapCount() const {
  const std::scoped_lock lock(root().mappingsMutex_);
  return std::ranges::count(root().mappings_, this, &Mapping::object);
}

}  // namespace weft
