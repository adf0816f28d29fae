// Each thread keeps a few free blocks to itself. Beyond those, they pass between threads in
// batches, through slots that are filled and emptied in one step, so there is no lock.
#include "runtime/memory/block_pool.h"

#include <array>
#include <atomic>
#include <new>
#include <utility>

#include "os/thread_exit.h"
#include "support/limits.h"

namespace weft {
namespace {

constexpr size_t pooledBytes = 640;
constexpr unsigned batchSize = 32;
constexpr std::align_val_t alignment{limits::alignment};

struct FreeBlock {
  FreeBlock* next;
};

// Trivial, so that a command may still be enqueued from a static or thread-local destructor.
struct OwnBlocks {
  FreeBlock* loose;  // At most a batch.
  unsigned looseCount;
  FreeBlock* batch;  // Null or full. With it, a thread at a batch's edge does not go to the slots.
  bool isFreedAtExit;
};
thread_local OwnBlocks own;

constinit std::array<std::atomic<FreeBlock*>, 128> slots{};

void deleteAll(FreeBlock* list) {
  while (list) operator delete(std::exchange(list, list->next), alignment);
}

void deleteOwn() {
  deleteAll(own.loose);
  deleteAll(own.batch);
  own = {};
}

OwnBlocks& ownBlocks() {
  if (!own.isFreedAtExit) [[unlikely]] {
    own.isFreedAtExit = true;
    callAtThreadExit<deleteOwn>();
  }
  return own;
}

void deposit(FreeBlock* batch) {
  for (std::atomic<FreeBlock*>& slot : slots)
    if (FreeBlock* seen = slot.load(std::memory_order_relaxed);
        !seen && slot.compare_exchange_strong(seen, batch))
      return;
  deleteAll(batch);
}

// Null if there is none.
FreeBlock* withdraw() {
  for (std::atomic<FreeBlock*>& slot : slots)
    if (FreeBlock* batch = slot.load(std::memory_order_relaxed) ? slot.exchange(nullptr) : nullptr)
      return batch;
  return nullptr;
}

}  // namespace

void* allocateBlock(size_t size) {
  if (size > pooledBytes) return operator new(size, alignment);
  OwnBlocks& blocks = ownBlocks();
  if (!blocks.loose) {
    blocks.loose = blocks.batch ? std::exchange(blocks.batch, nullptr) : withdraw();
    if (!blocks.loose) return operator new(pooledBytes, alignment);
    blocks.looseCount = batchSize;
  }
  --blocks.looseCount;
  return std::exchange(blocks.loose, blocks.loose->next);
}

void freeBlock(void* block, size_t size) noexcept {
  if (size > pooledBytes) return operator delete(block, alignment);
  OwnBlocks& blocks = ownBlocks();
  if (blocks.looseCount == batchSize) {
    if (blocks.batch) deposit(blocks.batch);
    blocks.batch = std::exchange(blocks.loose, nullptr);
    blocks.looseCount = 0;
  }
  blocks.loose = new (block) FreeBlock{blocks.loose};
  ++blocks.looseCount;
}

}  // namespace weft
