// Who last touched each word, or each byte, of the memory that a launch shares.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace weft {

// One access, in a word that threads can exchange whole. All zeros stands for none.
struct Trace {
  static constexpr unsigned siteBits = 12;
  static constexpr unsigned mostSites = (1 << siteBits) - 1;
  static constexpr uint64_t actorMask = UINT32_MAX;
  static constexpr uint64_t epochMask = UINT64_MAX << (32 + siteBits);

  // The epoch is how many barriers it came after, of which the low 20 bits are kept. It has no
  // actor yet.
  static Trace of(uint32_t epoch, uint32_t siteIndex) {
    return {uint64_t{epoch << siteBits | (siteIndex + 1)} << 32};
  }

  bool isEmpty() const { return bits == 0; }
  uint32_t actor() const { return static_cast<uint32_t>(bits); }
  uint32_t siteIndex() const { return (bits >> 32 & mostSites) - 1; }
  uint32_t epoch() const { return bits >> (32 + siteBits); }

  uint64_t bits;
};

// The traces of neighbouring words or bytes. Most memory is only read or only written, so each kind
// of access has a plane of its own, which is null until there has been one.
struct ShadowChunk {
  static constexpr size_t cellCount = 1 << 14;

  // Threads share the cells with no lock, so that a block of them moves as one vector. A stale
  // trace can only hide a race, whose two sides then came at the same instant.
  using Traces = std::array<Trace, cellCount>;
  struct Writes {
    Traces latest;
    std::array<uint32_t, cellCount> digests;  // Of what was written.
  };
  // For accesses that do not conflict with each other: the latest, and one by someone else.
  struct Pairs {
    Traces latest;
    Traces older;
  };

  std::atomic<Writes*> writes;
  std::atomic<Pairs*> reads;
  std::atomic<Pairs*> atomics;
};

class Shadow {
 public:
  // What one thread remembers of its look-ups.
  struct Memo {
    uintptr_t key = 0;
    ShadowChunk* chunk = nullptr;
  };
  using Memos = std::array<Memo, 256>;

  Shadow() = default;
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow();

  // Words and bytes have separate cells, and `cell` counts either from address zero.
  static uintptr_t keyOf(uintptr_t cell, bool isWord) {
    return cell / ShadowChunk::cellCount * 4 + (isWord ? wordKey : byteKey);
  }
  // Once no thread runs the launch: the lowest and the highest address in `area` at which a plane
  // has a trace. The first is the greater if there is none.
  template <class Plane>
  std::pair<uintptr_t, uintptr_t> spanOf(std::atomic<Plane*> ShadowChunk::* plane,
                                         std::span<const std::byte> area) const;
  // Whether there are chunks both of words and of bytes.
  bool hasBothSizes() const {
    return sizes_.load(std::memory_order_relaxed) == (wordKey | byteKey);
  }
  ShadowChunk& chunkOf(uintptr_t key, Memos& memos) {
    Memo& memo = memos[key / 4 % memos.size()];
    if (memo.key != key) [[unlikely]]
      memo = {key, &chunk(key)};
    return *memo.chunk;
  }

  // Throws std::bad_alloc past half of the machine's memory.
  template <class Plane>
  Plane& obtain(std::atomic<Plane*>& plane) {
    static_assert(sizeof(Plane) <= sizeof(ShadowChunk::Pairs));
    if (Plane* known = plane.load(std::memory_order_acquire)) [[likely]]
      return *known;
    const std::scoped_lock lock(mutex_);
    if (!plane) plane = static_cast<Plane*>(zeroedPlane(sizeof(Plane)));
    return *plane;
  }

 private:
  // The low bits of a key.
  static constexpr unsigned wordKey = 1;
  static constexpr unsigned byteKey = 2;

  ShadowChunk& chunk(uintptr_t key);
  void* zeroedPlane(size_t bytes);

  std::mutex mutex_;
  std::atomic<unsigned> sizes_ = 0;
  std::unordered_map<uintptr_t, ShadowChunk> chunks_;
  std::vector<void*> planes_;
};

}  // namespace weft
