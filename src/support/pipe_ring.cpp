// Each place counts its commits. In lap n of the ring, it is ready for the writer when the count
// is 2n, and for the reader when it is 2n + 1.
#include "support/pipe_ring.h"

#include <algorithm>
#include <chrono>
#include <memory>

#include "support/sizes.h"

namespace weft {
namespace {

// As kernels hold it. Zero has no packets.
struct Reservation {
  static Reservation of(uint64_t number) { return {(number >> 32) - 1, number & UINT32_MAX}; }
  uint64_t number() const { return (first + 1) << 32 | count; }
  bool fits(uint32_t capacity) const { return first < capacity && count <= capacity; }

  uint64_t first;
  uint64_t count;
};

size_t placesOffset(uint32_t capacity) {
  return roundUp(sizeof(PipeRing) + size_t{capacity} * sizeof(uint32_t), limits::alignment);
}

// Threads that alternate at one end spend their time passing its cache lines. So one that loses a
// race lets the winner have a run.
void standBack() {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::microseconds(20);
  while (Clock::now() < end) {
  }
}

}  // namespace

size_t PipeRing::bytesFor(uint32_t packetBytes, uint32_t capacity) {
  return placesOffset(capacity) + size_t{packetBytes} * capacity;
}

PipeRing::PipeRing(uint32_t packetBytes, uint32_t capacity)
    : packetBytes_(packetBytes), capacity_(capacity) {
  std::uninitialized_value_construct_n(commitCounts(), capacity);
}

uint64_t PipeRing::reserve(std::atomic<uint64_t>& end, uint32_t count, uint32_t commitsInLap) {
  const auto areReady = [&](uint64_t first) {
    for (uint64_t position = first; position < first + count; ++position) {
      const uint32_t commits = 2 * (position / capacity_) + commitsInLap;
      if (commitCounts()[position % capacity_].load(std::memory_order_acquire) != commits)
        return false;
    }
    return true;
  };
  for (;; standBack()) {
    uint64_t first = end;
    if (areReady(first)) {
      if (end.compare_exchange_strong(first, first + count))
        return Reservation{first % capacity_, count}.number();
    } else if (end == first) {
      return 0;
    }
  }
}

uint64_t PipeRing::reserveRead(PipeRing* ring, uint32_t count, uint32_t bytes) {
  return bytes <= ring->packetBytes_ ? ring->reserve(ring->read_, count, 1) : 0;
}

uint64_t PipeRing::reserveWrite(PipeRing* ring, uint32_t count, uint32_t bytes) {
  return bytes <= ring->packetBytes_ ? ring->reserve(ring->written_, count, 0) : 0;
}

std::byte* PipeRing::packet(PipeRing* ring, uint64_t reservation, uint32_t index) {
  const Reservation packets = Reservation::of(reservation);
  if (!packets.fits(ring->capacity_) || index >= packets.count) return nullptr;
  return reinterpret_cast<std::byte*>(ring) + placesOffset(ring->capacity_) +
         (packets.first + index) % ring->capacity_ * ring->packetBytes_;
}

void PipeRing::commit(PipeRing* ring, uint64_t reservation) {
  const Reservation packets = Reservation::of(reservation);
  if (!packets.fits(ring->capacity_)) return;
  for (uint64_t index = 0; index < packets.count; ++index) {
    std::atomic<uint32_t>& commits =
        ring->commitCounts()[(packets.first + index) % ring->capacity_];
    commits.store(commits.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }
}

uint32_t PipeRing::count(const PipeRing* ring) {
  const uint64_t read = ring->read_;
  return std::min<uint64_t>(ring->written_ - read, ring->capacity_);
}

}  // namespace weft
