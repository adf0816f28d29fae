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
  const struct mallinfo2 heap = mallinfo2();
  return {mappedPages * getpagesize(), residentPages * getpagesize(), heap.uordblks + heap.hblkhd,
          entriesIn("/proc/self/fd"), entriesIn("/proc/self/task")};
}

}  // namespace weft::test
