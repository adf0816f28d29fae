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
  if (isOwned_.load(std::memory_order_relaxed) ||
      isOwned_.exchange(true, std::memory_order_acquire))
    return false;
  const uint64_t count = end - begin;
  const auto boundary = [&](size_t seat) -> uint32_t {
    return begin + count * seat / shares_.size();
  };
  for (size_t seat = 0; seat < shares_.size(); ++seat)
    shares_[seat].left.store({boundary(seat), boundary(seat + 1)}, std::memory_order_relaxed);
  body_ = body;
  chunks_.store(count, std::memory_order_relaxed);
  state_ |= openBit;
  return true;
}

uint32_t SharedLoop::run(unsigned seat, FunctionRef<bool()> mayGoOn) {
  constexpr size_t sharesPerLook = 16;
  const Body body = *body_;
  uint32_t count = 0;
  for (size_t distance = 0; distance < shares_.size(); ++distance) {
    // Once one thread has been all the way round, the others need not.
    if (distance % sharesPerLook == sharesPerLook - 1 && !isOpen()) return count;
    Share& share = shares_[(seat + distance) % shares_.size()];
    while (const std::optional<uint32_t> chunk = share.take(/*fromFront=*/distance == 0)) {
      body.run(*chunk);
      ++count;
      if (!mayGoOn()) return count;
    }
  }
  state_.fetch_and(~openBit, std::memory_order_relaxed);
  return count;
}

void SharedLoop::finish(unsigned seat, FunctionRef<void()> askForHelp) {
  run(seat, [&] {
    askForHelp();
    return true;
  });
  askForHelp();
  for (Spin spin; state_.load(std::memory_order_acquire) != 0;) spin.pause();
  isOwned_.store(false, std::memory_order_release);
}

bool SharedLoop::join(unsigned seat, FunctionRef<bool(const void*)> mayGoOn) {
  if (!isOpen()) return false;
  // An addition cannot fail, as a compare-and-swap would for all but one of a crowd.
  const bool isInTime = state_.fetch_add(oneGuest, std::memory_order_acquire) & openBit;
  // As long as this thread is counted, no other loop can take the place of this one.
  const auto isWelcome = [&] { return mayGoOn(body_->client); };
  const uint32_t count = isInTime && isWelcome() ? run(seat, isWelcome) : 0;
  state_.fetch_sub(oneGuest, std::memory_order_release);
  return count > 0;
}

uint32_t SharedLoop::threadsWanted() const {
  const uint32_t state = state_;
  if (state & openBit) return chunks_.load(std::memory_order_relaxed);
  return state / oneGuest + isOwned_;
}

}  // namespace weft
