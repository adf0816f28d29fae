#include "exec/shared_loop.h"

#include <new>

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
  const auto boundary = [&](size_t slot) -> uint32_t {
    return begin + count * slot / shares_.size();
  };
  for (size_t slot = 0; slot < shares_.size(); ++slot)
    shares_[slot].left.store({boundary(slot), boundary(slot + 1)}, std::memory_order_relaxed);
  body_ = body;
  usesTbb_ = !body.mayBlock && count >= fewestChunksForTbb * shares_.size() && tbb_.prepare();
  chunks_.store(count, std::memory_order_relaxed);
  state_ |= openBit;
  return true;
}

bool SharedLoop::runWithTbb(unsigned slot, FunctionRef<void()> askForHelp) {
  size_t distance = 0;
  const auto takeShare = [&]() -> std::optional<Chunks> {
    while (distance < shares_.size()) {
      std::atomic<Chunks>& left = shares_[(slot + distance++) % shares_.size()].left;
      // Looking first leaves the line of an empty share with all the threads that pass it.
      if (const Chunks seen = left; seen.begin < seen.end) return left.exchange({});
    }
    return std::nullopt;
  };
  return tbb_.takePart(takeShare, [&, run = body_->run](uint32_t chunk) {
    run(chunk);
    askForHelp();
  });
}

bool SharedLoop::run(unsigned slot, FunctionRef<bool()> mayGoOn, FunctionRef<void()> askForHelp) {
  constexpr size_t sharesPerLook = 16;
  const Body body = *body_;
  bool tookPart = usesTbb_ && runWithTbb(slot, askForHelp);
  for (size_t distance = 0; distance < shares_.size(); ++distance) {
    // Once one thread has been all the way round, the others need not.
    if (distance % sharesPerLook == sharesPerLook - 1 && !isOpen()) return tookPart;
    Share& share = shares_[(slot + distance) % shares_.size()];
    while (const std::optional<uint32_t> chunk = share.take(/*fromFront=*/distance == 0)) {
      body.run(*chunk);
      askForHelp();
      tookPart = true;
      if (!mayGoOn()) return true;
    }
  }
  state_.fetch_and(~openBit, std::memory_order_relaxed);
  return tookPart;
}

void SharedLoop::finish(unsigned slot, FunctionRef<void()> askForHelp) {
  run(slot, [] { return true; }, askForHelp);
  askForHelp();
  for (Spin spin; state_.load(std::memory_order_acquire) != 0;) spin.pause();
  const bool hasFailed = usesTbb_ && tbb_.hasFailed();
  isOwned_.store(false, std::memory_order_release);
  if (hasFailed) throw std::bad_alloc();
}

bool SharedLoop::join(unsigned slot, FunctionRef<bool(const void*)> mayGoOn) {
  if (!isOpen()) return false;
  // An addition cannot fail, as a compare-and-swap would for all but one of a crowd.
  const bool isInTime = state_.fetch_add(oneHelper, std::memory_order_acquire) & openBit;
  // As long as this thread is counted, no other loop can take the place of this one.
  const auto mayHelp = [&] { return mayGoOn(body_->client); };
  const bool tookPart = isInTime && mayHelp() && run(slot, mayHelp, [] {});
  state_.fetch_sub(oneHelper, std::memory_order_release);
  return tookPart;
}

uint32_t SharedLoop::threadsWanted() const {
  const uint32_t state = state_;
  if (state & openBit) return chunks_.load(std::memory_order_relaxed);
  return state / oneHelper + isOwned_;
}

}  // namespace weft
