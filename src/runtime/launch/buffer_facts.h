// What a launch can tell the compiler about the memory that its arguments lead into.
#pragma once

#include "runtime/objects/kernel.h"

namespace weft {

// As in VariantKey. They say nothing of pointers that the kernel finds in memory or in a struct:
// the compiler looks for those itself.
struct BufferFacts {
  bool areSmall = true;
  bool areDistinct = true;
  uint64_t streamable = 0;
  bool outgrowCaches = false;
};

BufferFacts examineBuffers(const Kernel& kernel, size_t workItems);

}  // namespace weft
