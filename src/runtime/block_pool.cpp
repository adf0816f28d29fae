#include "runtime/block_pool.h"

#include <array>
#include <atomic>
#include <new>
#include <utility>

#include "support/limits.h"

namespace weft {
namespace {

constexpr size_t pooledBytes = 640;
constexpr std::align_val_t alignment{limits::alignment};

// A thread that finds it busy goes to the heap, so none waits, not even in the child of a fork.
struct Pool {
  bool tryEnter() { return !isBusy.exchange(true, std::memory_order_acquire); }
  void leave() { isBusy.store(false, std::memory_order_release); }

  std::atomic<bool> isBusy;
  size_t count;
  std::array<void*, 4096> blocks;
};
constinit Pool pool{};

}  // namespace

void* allocateBlock(size_t size) {
  if (size > pooledBytes) return operator new(size, alignment);
  void* block = nullptr;
  if (pool.tryEnter()) {
    if (pool.count > 0) block = std::exchange(pool.blocks[--pool.count], nullptr);
    pool.leave();
  }
  return block ? block : operator new(pooledBytes, alignment);
}

void freeBlock(void* block, size_t size) noexcept {
  if (size <= pooledBytes && pool.tryEnter()) {
    if (pool.count < pool.blocks.size()) pool.blocks[pool.count++] = std::exchange(block, nullptr);
    pool.leave();
  }
  if (block) operator delete(block, alignment);
}

}  // namespace weft
