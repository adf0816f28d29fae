// Has tbb::parallel_for share out a long loop: oneTBB splits the ranges, and steals the pieces.
//
// The threads are the pool's, which enter an arena that has no workers of its own. So each stays on
// its device's CPUs, and a thread in one loop never picks up a piece of another, which might not
// end.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "exec/function_ref.h"

namespace weft {

struct alignas(8) Chunks {
  uint32_t begin;
  uint32_t end;
};

// Serves one loop after another.
class TbbLoop {
 public:
  // Starting oneTBB takes over half a millisecond, so a process's first loops do without it.
  static constexpr unsigned loopsBeforeStart = 8;

  explicit TbbLoop(unsigned threads);
  ~TbbLoop();

  // For the owner, before a loop. False if oneTBB cannot be had, or is not yet worth starting.
  bool prepare() noexcept;
  // Starts on the ranges that `take` gives, and then steals until all threads' ranges are done.
  // Returns false, having taken none, if the arena is full or oneTBB cannot be had.
  bool takePart(FunctionRef<std::optional<Chunks>()> take,
                FunctionRef<void(uint32_t)> body) noexcept;
  // Whether oneTBB has run out of memory since prepare(), and may have left chunks out.
  bool hasFailed() const { return hasFailed_; }

 private:
  struct Arena;

  const unsigned threads_;
  std::unique_ptr<Arena> arena_;
  std::atomic<unsigned> freeSlots_;
  std::atomic<bool> hasFailed_ = false;
};

}  // namespace weft
