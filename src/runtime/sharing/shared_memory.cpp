#include "runtime/sharing/shared_memory.h"

#include <cstring>

namespace weft::sharing {
namespace {

// Of all objects in all contexts, since texture views and other share groups hide which overlap.
std::atomic<uint64_t> copiesBack = 0;

// Gives `target` each byte of `after` that differs from `before`.
void applyChanges(std::span<std::byte> target, const std::byte* before, const std::byte* after) {
  for (size_t i = 0; i < target.size(); ++i) {
    const std::byte kept = target[i];
    target[i] = after[i] != before[i] ? after[i] : kept;
  }
}

}  // namespace

void SharedMemory::acquire() {
  // A second acquire without a release must not undo what commands have written.
  copyBack();
  endAcquisition();
  copiesBackAtAcquire_ = copiesBack;
  original_->read(bytes_.data());
  std::memcpy(acquired_.bytes().data(), bytes_.data(), bytes_.size());
  isAcquired_ = true;
}

void SharedMemory::copyBack() {
  const std::byte* before = acquired_.bytes().data();
  if (!isAcquired_ || std::memcmp(before, bytes_.data(), bytes_.size()) == 0) return;
  if (copiesBack == copiesBackAtAcquire_) {
    original_->write(bytes_.data());
  } else {
    // Another memory object may have changed the original meanwhile.
    const Storage merged(bytes_.size());
    original_->read(merged.bytes().data());
    applyChanges(merged.bytes(), before, bytes_.data());
    original_->write(merged.bytes().data());
  }
  ++copiesBack;
}

}  // namespace weft::sharing
