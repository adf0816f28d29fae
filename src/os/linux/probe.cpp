#include "os/probe.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"

namespace weft {

// A system call reports a bad address as an error, so the bytes go through a pipe.
bool copyIfReadable(void* target, const void* source, size_t size) {
  int ends[2];
  require(pipe2(ends, O_CLOEXEC) == 0, CL_OUT_OF_RESOURCES, "the process can open no more files");
  const auto whole = static_cast<ssize_t>(size);
  const bool isCopied =
      write(ends[1], source, size) == whole && read(ends[0], target, size) == whole;
  for (const int end : ends) close(end);
  return isCopied;
}

bool isMapped(const void* start, size_t size) {
  const size_t offset = reinterpret_cast<uintptr_t>(start) % getpagesize();
  return msync(static_cast<char*>(const_cast<void*>(start)) - offset, offset + size, MS_ASYNC) == 0;
}

bool isSocket(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

}  // namespace weft
