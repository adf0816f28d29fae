// As watched_allocations.cpp, for the C library's allocator. LLVM reports a null result itself.
// On Windows, lld cannot wrap a function that comes from a DLL.
#include "os/large_stack.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void* __real_malloc(size_t bytes);
void* __wrap_malloc(size_t bytes) {
  weft::watchAllocation(bytes);
  return __real_malloc(bytes);
}

void* __real_realloc(void* block, size_t bytes);
void* __wrap_realloc(void* block, size_t bytes) {
  weft::watchAllocation(bytes);
  return __real_realloc(block, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
