// A loop that several threads run together. Each CPU has a slot with an equal share of the chunks,
// where its thread starts. oneTBB shares out a long loop from there. In a short one, or without
// oneTBB, a thread runs its share from the front and then others from the back, chunk by chunk.
// docs/scaling.md has the figures.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "exec/function_ref.h"
#include "exec/tbb_loop.h"

namespace weft {

// Two lines, because processors prefetch them in pairs.
inline constexpr size_t falseSharingBytes = 128;

class SharedLoop {
 public:
  struct Body {
    FunctionRef<void(uint32_t)> run;
    const void* client;
    bool mayBlock;  // oneTBB would keep every helper until it went on.
  };

  // For each slot. A launch has so many from 160 µs for each thread, beside which the microseconds
  // that it takes to enter and leave oneTBB hardly show.
  static constexpr uint32_t fewestChunksForTbb = 64;

  explicit SharedLoop(unsigned slots) : shares_(slots), tbb_(slots) {}

  // Makes the calling thread the owner, unless there is one already.
  bool tryOpen(uint32_t begin, uint32_t end, Body body);
  // For the owner: runs chunks until none is left, and waits for those that others are running.
  // Calls `askForHelp`, perhaps on other threads, after each chunk, and before it waits. Fails with
  // std::bad_alloc.
  void finish(unsigned slot, FunctionRef<void()> askForHelp);

  // For any other thread: runs chunks of an open loop for as long as `mayGoOn`, which is asked
  // before the first too, and in a long loop only then. Returns whether it took part.
  bool join(unsigned slot, FunctionRef<bool(const void* client)> mayGoOn);

  bool isOpen() const { return state_ & openBit; }
  // One for each of its chunks, or once all are taken, those that are still in it.
  uint32_t threadsWanted() const;

 private:
  struct alignas(falseSharingBytes) Share {
    std::atomic<Chunks> left;
    std::optional<uint32_t> take(bool fromFront);
  };

  // These two return whether the thread took part.
  bool runWithTbb(unsigned slot, FunctionRef<void()> askForHelp);
  bool run(unsigned slot, FunctionRef<bool()> mayGoOn, FunctionRef<void()> askForHelp);

  static constexpr uint32_t openBit = 1;  // Chunks may be left.
  static constexpr uint32_t oneHelper = 2;

  std::vector<Share> shares_;
  // Apart from the state, which spinning threads keep reading.
  alignas(falseSharingBytes) std::atomic<bool> isOwned_ = false;
  alignas(falseSharingBytes) std::atomic<uint32_t> state_ = 0;
  std::atomic<uint32_t> chunks_ = 0;
  std::optional<Body> body_;
  bool usesTbb_ = false;
  alignas(falseSharingBytes) TbbLoop tbb_;
};

}  // namespace weft
