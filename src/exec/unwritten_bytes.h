// For checked mode: which bytes of a buffer that began without contents nothing has written yet.
// A byte that has been written stays so, whatever is copied to it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "exec/transfer.h"

namespace weft {

class UnwrittenBytes {
 public:
  // These do nothing unless uninitialised values are sought.
  static void track(const std::byte* begin, size_t size);
  static void forget(const std::byte* block, size_t size);  // The buffers that begin in it.
  // Null if the address is in no buffer that has unwritten bytes.
  static std::shared_ptr<UnwrittenBytes> around(const std::byte* address);

  UnwrittenBytes(uintptr_t begin, size_t size);

  uintptr_t begin() const { return begin_; }
  bool contains(uintptr_t address) const { return address - begin_ < size_; }
  // A flag for each byte from `address` on, which is zero until the byte is written.
  std::span<uint8_t> flagsFrom(uintptr_t address) const {
    return std::span(flags_.get(), size_).subspan(address - begin_);
  }
  // How many of the `most` bytes from `address` on come before the first unwritten one.
  size_t countWritten(uintptr_t address, size_t most);

 private:
  uintptr_t begin_;
  size_t size_;
  std::unique_ptr<uint8_t, void (*)(void*)> flags_;
  std::atomic<size_t> writtenPrefix_ = 0;  // So many are known to be written.
};

// The bytes that the source has unwritten leave those of the target as they are.
void noteCopied(Pitched<std::byte> target, Pitched<const std::byte> source, const Size3& region);
// For whatever else the host writes, in or outside a buffer.
void noteWritten(Pitched<std::byte> target, const Size3& region);
inline void noteWritten(std::byte* start, size_t size) { noteWritten({start}, {size, 1, 1}); }

}  // namespace weft
