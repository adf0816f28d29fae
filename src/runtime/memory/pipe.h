// A pipe. Only kernels reach its packets, and its bytes are their PipeRing.
#pragma once

#include "runtime/memory/memory.h"
#include "support/pipe_ring.h"

namespace weft {

class Pipe final : public Memory {
 public:
  static constexpr const char* noun = "a pipe";
  static bool matches(const Memory& memory) { return memory.type() == CL_MEM_OBJECT_PIPE; }

  Pipe(Context& context, cl_mem_flags flags, cl_uint packetBytes, cl_uint capacity)
      : Memory(context, CL_MEM_OBJECT_PIPE, flags, PipeRing::bytesFor(packetBytes, capacity),
               nullptr, {}),
        ring_(*new (data()) PipeRing(packetBytes, capacity)) {}

  cl_uint packetBytes() const { return ring_.packetBytes(); }
  cl_uint capacity() const { return PipeRing::capacity(&ring_); }

 private:
  const PipeRing& ring_;
};

}  // namespace weft
