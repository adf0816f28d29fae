#include "failing_allocator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <optional>

namespace weft::test {
namespace {

thread_local FailingAllocator* current = nullptr;

void* allocateUncounted(size_t size, size_t alignment) {
  if (current && current->successesLeft-- == 0) {
    current->hasFailed = true;
    throw std::bad_alloc();
  }
  void* block = nullptr;
  if (posix_memalign(&block, alignment, size) != 0) throw std::bad_alloc();
  return block;
}

void* allocate(size_t size) {
  void* block = allocateUncounted(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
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

int refusalsOf(const std::function<cl_int()>& call, cl_command_queue queue) {
  EXPECT_EQ(call(), CL_SUCCESS) << "what is set up once for the process is not a leak";
  int refusals = 0;
  for (int successes = 0;; ++successes) {
    EXPECT_EQ(clFinish(queue), CL_SUCCESS);
    std::optional<FailingAllocator> allocator(successes);
    const cl_int status = call();
    const bool hasFailed = allocator->hasFailed;
    const int liveBlocks = allocator->liveBlocks;
    allocator.reset();
    if (!hasFailed) {
      EXPECT_EQ(status, CL_SUCCESS);
      return refusals;
    }
    if (status == CL_SUCCESS) continue;
    EXPECT_EQ(status, CL_OUT_OF_HOST_MEMORY) << "after " << successes << " allocations";
    EXPECT_EQ(liveBlocks, 0) << "after " << successes << " allocations";
    ++refusals;
  }
}

}  // namespace weft::test

using weft::test::allocate;
using weft::test::allocateUncounted;
using weft::test::release;

void* operator new(size_t size) { return allocate(size); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }

// The driver keeps aligned blocks for later commands, so one that outlives its call is no leak.
void* operator new(size_t size, std::align_val_t alignment) {
  return allocateUncounted(size, std::max(static_cast<size_t>(alignment), sizeof(void*)));
}
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, size_t, std::align_val_t) noexcept { std::free(block); }

// A sanitizer has its own forms of these, whose blocks the operators above could not free.
void* operator new(size_t size, const std::nothrow_t&) noexcept try {
  return operator new(size);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void* operator new(size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept try {
  return operator new(size, alignment);
} catch (const std::bad_alloc&) {
  return nullptr;
}
