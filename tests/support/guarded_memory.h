// Host memory that touches an unmapped page, so that an access just outside it is a fault. Only the
// pages that are used take room.
#pragma once

#include <cstddef>

namespace weft::test {

class GuardedMemory {
 public:
  enum class Guard { before, after };

  GuardedMemory(size_t bytes, Guard guard);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  std::byte* data() const { return data_; }

 private:
  // Wide enough that a packet of the largest vectors cannot step over it.
  static constexpr size_t marginPages = 16;

  std::byte* mapping_;
  size_t mappedBytes_;
  std::byte* data_;
};

}  // namespace weft::test
