#include "runtime/memory/memory.h"

#include "runtime/host_checks/command_checks.h"
#include "weft/cl_newer.h"

namespace weft {

Memory::Memory(Context& context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
               void* hostPointer, std::vector<cl_mem_properties> properties)
    : ContextObject(context),
      type_(type),
      flags_(flags),
      storage_(flags & CL_MEM_USE_HOST_PTR ? Storage()
                                           : Storage(size, limits::alignment, context.reuseKey())),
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
  if (checksHost()) [[unlikely]]
    noteDestroyed(*this);
  destructorCallbacks_.call(this);
  if (parent_) mappings().removeAll(*this);
}

bool Memory::isImmutable() const { return flags_ & CL_MEM_IMMUTABLE_EXT; }

}  // namespace weft
