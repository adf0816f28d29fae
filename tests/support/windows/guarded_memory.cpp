#include "support/guarded_memory.h"

#include <windows.h>

#include <new>

namespace weft::test {

GuardedMemory::GuardedMemory(size_t bytes, Guard guard) {
  constexpr size_t page = 4096;
  const size_t usable = (bytes + page - 1) / page * page;
  mappedBytes_ = usable + 2 * marginPages * page;
  mapping_ =
      static_cast<std::byte*>(VirtualAlloc(nullptr, mappedBytes_, MEM_RESERVE, PAGE_NOACCESS));
  data_ = mapping_ + marginPages * page;
  if (!mapping_ || (usable > 0 && !VirtualAlloc(data_, usable, MEM_COMMIT, PAGE_READWRITE)))
    throw std::bad_alloc();
  if (guard == Guard::after) data_ += usable - bytes;
}

GuardedMemory::~GuardedMemory() { VirtualFree(mapping_, 0, MEM_RELEASE); }

}  // namespace weft::test
