// Buffers and sub-buffers.
#pragma once

#include "runtime/memory/memory.h"

namespace weft {

class Buffer final : public Memory {
 public:
  // checked<T> asks a kind of memory object for these two.
  static constexpr const char* noun = "a buffer";
  static bool matches(const Memory& memory) { return memory.type() == CL_MEM_OBJECT_BUFFER; }

  Buffer(Context& context, cl_mem_flags flags, size_t size, void* hostPointer,
         std::vector<cl_mem_properties> properties);
  Buffer(Buffer& parent, cl_mem_flags flags, size_t offset, size_t size);
};

}  // namespace weft
