// The tie between a memory object and its original: what an acquire and a release do.
//
// A release passes on only the bytes that have changed since the acquire. So it does not matter
// what wrote them, and several memory objects may stand for the same bytes of an original.
#pragma once

#include <memory>
#include <span>

#include "runtime/memory/storage.h"
#include "runtime/sharing/command_order.h"
#include "runtime/sharing/original.h"

namespace weft::sharing {

class SharedMemory : public std::enable_shared_from_this<SharedMemory> {
 public:
  // `bytes` are those of the memory object.
  SharedMemory(std::unique_ptr<Original> original, std::span<std::byte> bytes)
      : original_(std::move(original)), bytes_(bytes), acquired_(bytes.size()) {}

  Original& original() const { return *original_; }
  CommandOrder& order() { return order_; }

  // Both run as jobs of Original::withAccess.
  void acquire();
  void copyBack();
  // From then on nothing is copied back, until an acquire succeeds.
  void endAcquisition() { isAcquired_ = false; }

 private:
  std::unique_ptr<Original> original_;
  std::span<std::byte> bytes_;
  Storage acquired_;  // What the original held at the acquire.
  std::atomic<bool> isAcquired_ = false;
  uint64_t copiesBackAtAcquire_ = 0;
  CommandOrder order_;
};

}  // namespace weft::sharing
