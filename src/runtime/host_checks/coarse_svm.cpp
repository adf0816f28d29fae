#include "runtime/host_checks/coarse_svm.h"

#include <utility>

#include "exec/unwritten_bytes.h"

namespace weft {

void CoarseSvm::Watched::takeDigest() {
  constexpr size_t mostBytes = 1 << 20;
  digest = digestOf({reinterpret_cast<char*>(bytes.data()), std::min(bytes.size(), mostBytes)});
}

void CoarseSvm::add(std::span<std::byte> allocation) {
  if (!hasGivenUp_) (all_[allocation.data()] = {allocation}).takeDigest();
}

void CoarseSvm::remove(const void* start) {
  if (all_.erase(start)) UnwrittenBytes::forget(static_cast<const std::byte*>(start), 1);
}

void CoarseSvm::giveUp() {
  hasGivenUp_ = true;
  while (!all_.empty()) remove(all_.begin()->first);
}

CoarseSvm::Watched* CoarseSvm::find(const Operand& operand) {
  const std::byte* start = operand.area.bytes.start;
  const auto next = all_.upper_bound(start);
  if (next == all_.begin()) return nullptr;
  Watched& watched = std::prev(next)->second;
  return start < watched.bytes.data() + watched.bytes.size() ? &watched : nullptr;
}

bool CoarseSvm::beginUse(const Operand& operand) {
  Watched* watched = find(operand);
  if (!watched || watched->users++ > 0) return false;
  const Digest before = watched->digest;
  watched->takeDigest();
  const bool hasChanged = watched->digest != before;
  // A GPU would have nothing in it yet. So a kernel's reads are reported at their lines too.
  if (!std::exchange(watched->wasUsed, true) && hasChanged)
    UnwrittenBytes::track(watched->bytes.data(), watched->bytes.size());
  return hasChanged;
}

void CoarseSvm::endUse(const Operand& operand) {
  Watched* watched = find(operand);
  if (!watched || watched->users == 0) return;
  if (--watched->users > 0) return;
  watched->takeDigest();
  UnwrittenBytes::forget(watched->bytes.data(), 1);
}

}  // namespace weft
