// What the process holds of the system's resources.
#pragma once

#include <cstddef>

namespace weft::test {

struct Usage {
  static Usage ofProcess();

  size_t mappedBytes;
  size_t residentBytes;
  size_t heapBytes;  // In use. Zero under a sanitizer, which has a heap of its own.
  size_t openFiles;
  size_t threads;
};

}  // namespace weft::test
