#include "runtime/host_checks/coarse_svm.h"

namespace weft {

void CoarseSvm::Watched::takeDigest() {
  constexpr size_t mostBytes = 1 << 20;
  digest = digestOf({reinterpret_cast<char*>(bytes.data()), std::min(bytes.size(), mostBytes)});
}

void CoarseSvm::add(std::span<std::byte> allocation) {
  if (!hasGivenUp_) (all_[allocation.data()] = {allocation}).takeDigest();
}

void CoarseSvm::giveUp() {
  hasGivenUp_ = true;
  all_.clear();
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
  return watched->digest != before;
}

void CoarseSvm::endUse(const Operand& operand) {
  Watched* watched = find(operand);
  if (!watched || watched->users == 0) return;
  if (--watched->users == 0) watched->takeDigest();
}

}  // namespace weft
