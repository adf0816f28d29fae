// Who last touched each word, or each byte, of the memory that a launch shares.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <unordered_map>

namespace weft {

// One access, in a word that threads can exchange whole. All zeros stands for none.
struct Trace {
  static constexpr unsigned epochBits = 20;
  static constexpr unsigned mostSites = (1 << 12) - 1;

  uint64_t actor : 32;
  uint64_t epoch : epochBits;  // How many barriers it came after.
  uint64_t site : 12;          // Its index, plus one.
};

struct ShadowCell {
  std::atomic<Trace> write;
  std::array<std::atomic<Trace>, 2> reads;  // The latest, and one by someone else.
  std::atomic<uint64_t> digest;             // Of what was written.
};

class Shadow {
 public:
  // What one thread remembers of its look-ups.
  struct Memo {
    uintptr_t key = 0;
    ShadowCell* cells = nullptr;
  };
  using Memos = std::array<Memo, 64>;

  Shadow() = default;
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow();

  // Words and bytes have separate cells. Null if there is no memory for it.
  ShadowCell* cellOf(uintptr_t address, bool isWord, Memos& memos) {
    const uintptr_t place = isWord ? address / 4 : address;
    const uintptr_t key = place / cellsInChunk * 4 + (isWord ? 1 : 2);
    Memo& memo = memos[key / 4 % memos.size()];
    if (memo.key != key) memo = {key, chunk(key)};
    return memo.cells ? memo.cells + place % cellsInChunk : nullptr;
  }

 private:
  static constexpr size_t chunkBytes = size_t{2} << 20;
  static constexpr size_t cellsInChunk = chunkBytes / sizeof(ShadowCell);

  ShadowCell* chunk(uintptr_t key) noexcept;

  std::mutex mutex_;
  std::unordered_map<uintptr_t, ShadowCell*> chunks_;
};

}  // namespace weft
