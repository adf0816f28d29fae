#include "support/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace weft::test {

GuardedMemory::GuardedMemory(size_t bytes, Guard guard) {
  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t margin = marginPages * page;
  const size_t usable = (bytes + page - 1) / page * page;
  mappedBytes_ = usable + 2 * margin;
  void* mapping =
      mmap(nullptr, mappedBytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<std::byte*>(mapping);
  if (mprotect(mapping_ + margin, usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  data_ = mapping_ + margin + (guard == Guard::after ? usable - bytes : 0);
}

GuardedMemory::~GuardedMemory() { munmap(mapping_, mappedBytes_); }

}  // namespace weft::test
