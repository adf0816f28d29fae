#include "exec/shared_loop.h"

#include "exec/spin.h"

namespace weft {

std::optional<uint32_t> SharedLoop::Share::take(bool fromFront) {
  Chunks seen = left.load(std::memory_order_relaxed);
  while (seen.begin < seen.end) {
    const Chunks rest = {seen.begin + fromFront, seen.end - !fromFront};
    if (left.compare_exchange_weak(seen, rest, std::memory_order_relaxed))
      return fromFront ? seen.begin : rest.end;
  }
  return std::nullopt;
}

bool SharedLoop::tryOpen(uint32_t begin, uint32_t end, Body body) {
  uint32_t unowned = 0;
  if (!state_.compare_exchange_strong(unowned, ownedBit, std::memory_order_acquire)) return false;
  body_ = body;
  const uint64_t count = end - begin;
  const auto boundary = [&](size_t seat) -> uint32_t {
    return begin + count * seat / shares_.size();
  };
  for (size_t seat = 0; seat < shares_.size(); ++seat)
    shares_[seat].left.store({boundary(seat), boundary(seat + 1)}, std::memory_order_relaxed);
  state_.store(ownedBit | openBit, std::memory_order_release);
  return true;
}

uint32_t SharedLoop::run(unsigned seat, FunctionRef<bool()> mayGoOn) {
  const Body body = *body_;
  uint32_t count = 0;
  for (size_t distance = 0; distance < shares_.size(); ++distance) {
    Share& share = shares_[(seat + distance) % shares_.size()];
    while (const std::optional<uint32_t> chunk = share.take(/*fromFront=*/distance == 0)) {
      body(*chunk);
      ++count;
      if (!mayGoOn()) return count;
    }
  }
  state_.fetch_and(~openBit, std::memory_order_relaxed);
  return count;
}

void SharedLoop::finish(unsigned seat, FunctionRef<void()> afterChunk) {
  run(seat, [&] {
    afterChunk();
    return true;
  });
  for (Spin spin; state_.load(std::memory_order_acquire) != ownedBit;) spin.pause();
  state_.store(0, std::memory_order_release);
}

bool SharedLoop::join(unsigned seat, FunctionRef<bool()> mayGoOn) {
  uint32_t seen = state_.load(std::memory_order_relaxed);
  do {
    if (!(seen & openBit)) return false;
  } while (!state_.compare_exchange_weak(seen, seen + oneGuest, std::memory_order_acquire,
                                         std::memory_order_relaxed));
  const uint32_t count = run(seat, mayGoOn);
  state_.fetch_sub(oneGuest, std::memory_order_release);
  return count > 0;
}

}  // namespace weft
