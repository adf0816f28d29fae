// The object of a graphics API from which a memory object was created. The two have bytes of their
// own, which are copied whole.
#pragma once

#include <CL/cl.h>

#include "exec/function_ref.h"
#include "support/kernel_abi.h"

namespace weft::sharing {

// The memory object that stands for an original. An image has packed rows.
struct MemoryShape {
  cl_mem_object_type type;
  Size3 size;  // As an image's, or else the bytes of a buffer.
  cl_image_format format;
  cl_uint mipLevels;
};

class Original {
 public:
  virtual ~Original() = default;

  virtual MemoryShape shape() const = 0;

  // Runs `job` where the API may be called, and while no other job of the context runs.
  virtual void withAccess(FunctionRef<void()> job) = 0;
  // Only within such a job.
  virtual void read(std::byte* bytes) = 0;
  virtual void write(const std::byte* bytes) = 0;

  // Fails if no command that uses the memory object may be enqueued now.
  virtual void checkUsable() const {}
};

}  // namespace weft::sharing
