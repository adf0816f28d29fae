#include "failing_allocator.h"

#include <cstdlib>
#include <new>

namespace weft::test {
namespace {

thread_local FailingAllocator* current = nullptr;

void* allocate(size_t size, size_t alignment) {
  if (current && current->successesLeft-- == 0) {
    current->hasFailed = true;
    throw std::bad_alloc();
  }
  void* block = nullptr;
  if (posix_memalign(&block, alignment, size) != 0) throw std::bad_alloc();
  if (current) ++current->liveBlocks;
  return block;
}

void release(void* block) {
  if (current && block) --current->liveBlocks;
  std::free(block);
}

}  // namespace

FailingAllocator::FailingAllocator(int successes) : successesLeft(successes) { current = this; }
FailingAllocator::~FailingAllocator() { current = nullptr; }

}  // namespace weft::test

using weft::test::allocate;
using weft::test::release;

void* operator new(size_t size) { return allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }

// A sanitizer has its own form of this one, whose blocks the operators above could not free.
void* operator new(size_t size, const std::nothrow_t&) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
