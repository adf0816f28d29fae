#include "support/usage.h"

#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace weft::test {
namespace {

size_t entriesIn(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

}  // namespace

Usage Usage::ofProcess() {
  size_t mappedPages = 0;
  size_t residentPages = 0;
  std::ifstream("/proc/self/statm") >> mappedPages >> residentPages;
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
#else
  const struct mallinfo heap = mallinfo();
#endif
  const size_t heapBytes = heap.uordblks + heap.hblkhd;
  return {mappedPages * getpagesize(), residentPages * getpagesize(), heapBytes,
          entriesIn("/proc/self/fd"), entriesIn("/proc/self/task")};
}

}  // namespace weft::test
