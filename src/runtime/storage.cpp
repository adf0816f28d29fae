// Small blocks come from the heap. Large ones are mapped, on huge pages, and are kept for reuse,
// because faulting a fresh block in costs several times as much as a kernel that fills it.
#include "runtime/storage.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "support/cpu_topology.h"
#include "support/error.h"

namespace weft {
namespace {

using Block = std::span<std::byte>;

constexpr size_t pageBytes = 4096;
constexpr size_t hugePageBytes = size_t{2} << 20;
constexpr size_t smallestMappedBytes = size_t{128} << 10;

// Buffers that all start on a huge page's edge compete for the same cache sets, and loads from one
// are taken to depend on stores to another. Each therefore starts at the next of these offsets,
// which differ both within a page and in their page.
constexpr size_t staggerStep = pageBytes + 10 * limits::alignment;
constexpr size_t staggerCount = 16;

constexpr size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

void unmap(Block block) {
  if (!block.empty()) munmap(block.data(), block.size());
}

// Empty if the system refuses.
Block map(size_t size) {
  const size_t slack = size >= hugePageBytes ? hugePageBytes : 0;
  void* start =
      mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return {};
  const Block whole(static_cast<std::byte*>(start), size + slack);
  if (slack == 0) return whole;

  const size_t skipped = -reinterpret_cast<uintptr_t>(start) % hugePageBytes;
  unmap(whole.first(skipped));
  unmap(whole.subspan(skipped + size));
  madvise(whole.data() + skipped, size, MADV_HUGEPAGE);
  return whole.subspan(skipped, size);
}

// Needs no heap and no destructor, so it works when memory is short and while the process exits.
class Spares {
 public:
  static Spares& instance() {
    static constinit Spares spares;
    [[maybe_unused]] static const int status =
        pthread_atfork([] { spares.mutex_.lock(); }, [] { spares.mutex_.unlock(); },
                       [] { spares.mutex_.unlock(); });
    return spares;
  }

  // The newest block that fits with little waste: it is the likeliest to be in a cache.
  Block take(size_t size) {
    const std::scoped_lock lock(mutex_);
    for (size_t i = count_; i-- > 0;)
      if (const size_t held = oldestFirst_[i].size(); held >= size && held - size <= size / 4)
        return remove(i);
    return {};
  }

  void keep(Block block) {
    const size_t bound = std::min(cpuTopology().memoryBytes / 16, size_t{1} << 30);
    if (block.size() > bound) return unmap(block);
    const std::scoped_lock lock(mutex_);
    while (count_ == oldestFirst_.size() || bytes_ + block.size() > bound) unmap(remove(0));
    oldestFirst_[count_++] = block;
    bytes_ += block.size();
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    while (count_ > 0) unmap(remove(count_ - 1));
  }

 private:
  Block remove(size_t index) {
    const Block block = oldestFirst_[index];
    std::shift_left(oldestFirst_.begin() + index, oldestFirst_.begin() + count_--, 1);
    bytes_ -= block.size();
    return block;
  }

  std::mutex mutex_;
  std::array<Block, 32> oldestFirst_;
  size_t count_ = 0;
  size_t bytes_ = 0;
};

Block obtainLarge(size_t size) {
  Spares& spares = Spares::instance();
  Block block = spares.take(size);
  if (block.empty()) block = map(size);
  if (!block.empty()) return block;
  spares.clear();
  return map(size);
}

}  // namespace

Storage::Storage(size_t size, size_t alignment) {
  size_t offset = 0;
  if (size < smallestMappedBytes) {
    block_ = {static_cast<std::byte*>(std::aligned_alloc(alignment, roundUp(size, alignment))),
              {0}};
    if (block_) std::memset(block_.get(), 0, size);
  } else {
    static std::atomic<size_t> turn = 0;
    offset = turn++ % staggerCount * staggerStep / alignment * alignment;
    const Block block = obtainLarge(roundUp(size + staggerCount * staggerStep, pageBytes));
    block_ = {block.data(), {block.size()}};
  }
  require(block_ != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the system refused {} bytes of memory", size);
  bytes_ = {block_.get() + offset, size};
}

void Storage::releaseSpares() { Spares::instance().clear(); }

void Storage::Release::operator()(std::byte* block) const {
  if (mappedBytes == 0)
    std::free(block);
  else
    Spares::instance().keep({block, mappedBytes});
}

}  // namespace weft
