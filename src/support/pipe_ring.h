// The packets of a pipe, as kernels reserve and commit them. Any number of threads may do so at
// both ends, and none ever waits for another.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/limits.h"

namespace weft {

// A word for each place follows it in memory, and then the places.
class PipeRing {
 public:
  static size_t bytesFor(uint32_t packetBytes, uint32_t capacity);
  // Must be made at the start of as many bytes as bytesFor gives.
  PipeRing(uint32_t packetBytes, uint32_t capacity);

  // Generated code calls these. A reservation is zero if there are too few packets or places, or if
  // `bytes`, the size of the kernel's type, is more than a packet holds.
  static uint64_t reserveRead(PipeRing* ring, uint32_t count, uint32_t bytes);
  static uint64_t reserveWrite(PipeRing* ring, uint32_t count, uint32_t bytes);
  // Null if the reservation has no such packet.
  static std::byte* packet(PipeRing* ring, uint64_t reservation, uint32_t index);
  static void commit(PipeRing* ring, uint64_t reservation);
  static uint32_t count(const PipeRing* ring);
  static uint32_t capacity(const PipeRing* ring) { return ring->capacity_; }

  uint32_t packetBytes() const { return packetBytes_; }

 private:
  uint64_t reserve(std::atomic<uint64_t>& end, uint32_t count, uint32_t commitsInLap);
  std::atomic<uint32_t>* commitCounts() {
    return reinterpret_cast<std::atomic<uint32_t>*>(this + 1);
  }

  uint32_t packetBytes_;
  uint32_t capacity_;
  // How many packets have ever been reserved at each end.
  alignas(limits::cacheLine) std::atomic<uint64_t> read_ = 0;
  alignas(limits::cacheLine) std::atomic<uint64_t> written_ = 0;
};

}  // namespace weft
