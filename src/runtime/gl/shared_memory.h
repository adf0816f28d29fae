// The tie between a memory object and its GL object: what an acquire and a release do.
//
// A release passes on only the bytes that have changed since the acquire. So it does not matter
// what wrote them, and several memory objects may stand for the same bytes of GL.
#pragma once

#include <memory>
#include <span>

#include "runtime/gl/command_order.h"
#include "runtime/gl/shared_object.h"
#include "runtime/memory/storage.h"

namespace weft::gl {

class SharedMemory : public std::enable_shared_from_this<SharedMemory> {
 public:
  // `bytes` are those of the memory object.
  SharedMemory(SharedObject object, std::span<std::byte> bytes)
      : object_(std::move(object)), bytes_(bytes), acquired_(bytes.size()) {}

  const SharedObject& object() const { return object_; }
  CommandOrder& order() { return order_; }

  // Both run as jobs of a ShareGroup.
  void acquire(const Functions& gl);
  void copyBack(const Functions& gl);
  // From then on nothing is copied back, until an acquire succeeds.
  void endAcquisition() { isAcquired_ = false; }

 private:
  SharedObject object_;
  std::span<std::byte> bytes_;
  Storage acquired_;  // What GL held at the acquire.
  std::atomic<bool> isAcquired_ = false;
  uint64_t copiesBackAtAcquire_ = 0;
  CommandOrder order_;
};

}  // namespace weft::gl
