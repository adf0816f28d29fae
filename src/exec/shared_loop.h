// A loop whose chunks several threads take without a lock. Each CPU has a slot with an equal share,
// which its thread runs from the front; a thread that has run out steals from the back of others.
// docs/scaling.md has the figures for which this is used in place of tbb::parallel_for.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "exec/function_ref.h"

namespace weft {

// Two lines, because processors prefetch them in pairs.
inline constexpr size_t falseSharingBytes = 128;

class SharedLoop {
 public:
  struct Body {
    FunctionRef<void(uint32_t)> run;
    const void* client;
  };

  explicit SharedLoop(unsigned slots) : shares_(slots) {}

  // Makes the calling thread the owner, unless there is one already.
  bool tryOpen(uint32_t begin, uint32_t end, Body body);
  // For the owner: runs chunks until none is left, and waits for those that others are running.
  // Calls `askForHelp` after each chunk, and before it waits.
  void finish(unsigned slot, FunctionRef<void()> askForHelp);

  // For any other thread: runs chunks of an open loop for as long as `mayGoOn`, which is asked
  // before the first too. Returns whether it ran any.
  bool join(unsigned slot, FunctionRef<bool(const void* client)> mayGoOn);

  bool isOpen() const { return state_ & openBit; }
  // One for each of its chunks, or once all are taken, those that are still in it.
  uint32_t threadsWanted() const;

 private:
  struct alignas(8) Chunks {
    uint32_t begin;
    uint32_t end;
  };
  struct alignas(falseSharingBytes) Share {
    std::atomic<Chunks> left;
    std::optional<uint32_t> take(bool fromFront);
  };

  // Returns how many chunks it ran.
  uint32_t run(unsigned slot, FunctionRef<bool()> mayGoOn);

  static constexpr uint32_t openBit = 1;  // Chunks may be left.
  static constexpr uint32_t oneHelper = 2;

  std::vector<Share> shares_;
  // Apart from the state, which spinning threads keep reading.
  alignas(falseSharingBytes) std::atomic<bool> isOwned_ = false;
  alignas(falseSharingBytes) std::atomic<uint32_t> state_ = 0;
  std::atomic<uint32_t> chunks_ = 0;
  std::optional<Body> body_;
};

}  // namespace weft
