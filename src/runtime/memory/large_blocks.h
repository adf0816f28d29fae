// Large blocks of memory. They are mapped on huge pages, and kept for reuse, because faulting a
// fresh block in costs several times as much as a kernel that fills it.
//
// A block goes back only to its own context, since it keeps its contents. A page lies on the NUMA
// node of the thread that first touches it, so nothing here touches one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft {

// Blocks are reused only under the same key, and never under `none`.
enum class ReuseKey : uint64_t { none };

// Holds a key that no other has had, and at its end gives the system the blocks that are kept.
class BlockReuse {
 public:
  explicit BlockReuse(bool isWanted);
  BlockReuse(const BlockReuse&) = delete;
  ~BlockReuse();

  ReuseKey key() const { return key_; }

 private:
  ReuseKey key_;
};

// At least `size` bytes, from the start of a page. Empty if the system refuses.
std::span<std::byte> obtainLargeBlock(size_t size, ReuseKey key);
void returnLargeBlock(std::span<std::byte> block, ReuseKey key);

}  // namespace weft
